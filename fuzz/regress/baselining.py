"""Brings a baseline up to date from a campaign."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from packaging.version import Version as Release

from qfuzz.crashes.baseline import Baseline, Entry, release_of
from qfuzz.store.database import Store
from qfuzz.store.facts import FIXED_ENTRIES, tested_builds
from qfuzz.store.records import Record, load_records, stored_findings
from qfuzz.targets.builds import Build


@dataclass(frozen=True)
class Edit:
    """`outside` and `left out` change nothing, and are for the user to act on."""

    action: Literal["added", "linked", "trigger", "accepted", "closed", "outside", "left out"]
    entry: Entry
    detail: str


def update_baseline(baseline: Baseline, store: Store) -> list[Edit]:
    """Changes `baseline` in place. It never widens a range or replaces a link, which are the user's."""
    edits = []
    records, builds = list(_with_duplicates(store)), tested_builds(store)
    for record, duplicate_of in records:
        build = builds.get(f"{record.finding.compiler} {record.finding.version}")
        for edit in _edits_for(record, duplicate_of, baseline, build):
            edits.append(edit)
            if edit.action != "left out":
                baseline.entries[record.finding.id] = edit.entry
    held = {record.finding.id for record, _ in records}
    for identity, tested in FIXED_ENTRIES.load(store).items():
        if (entry := baseline.entries.get(identity)) is not None and identity not in held:
            versions = {release_of(version) for compiler, version in tested if compiler == entry.finding.compiler}
            # It failed on none of them, so the oldest that the entry expects it in is where its range ends.
            first = min(filter(entry.covers, versions), key=Release, default=None)
            for edit in _closing(entry, first) if first else ():
                edits.append(edit)
                baseline.entries[identity] = edit.entry
    return edits


def _with_duplicates(store: Store) -> Iterator[tuple[Record, str]]:
    """A fresh campaign knows nothing of merges, so a duplicate needs an entry too, which names the kept one."""
    records = {record.finding.id: record for record in load_records(store)}
    yield from ((record, "") for record in records.values())
    for own, merged_into in stored_findings(store):
        if merged_into in records:
            yield replace(records[merged_into], finding=own.finding, fixed_in=own.fixed_in), merged_into


def _edits_for(record: Record, duplicate_of: str, baseline: Baseline, build: Build | None) -> Iterator[Edit]:
    finding = record.finding
    entry = baseline.entries.get(finding.id)
    if entry is None:
        kept = baseline.entries.get(duplicate_of)
        duplicate_of = (kept.duplicate_of or duplicate_of) if kept else ""
        versions, builds = f">={release_of(finding.version)}", (build,) if build else ()
        entry = Entry(finding, versions, record.link, duplicate_of=duplicate_of, accepted_on=builds)
        if not record.is_triaged:
            yield Edit("left out", entry, f"not triaged yet; run `qfuzz reduce {finding.id}`")
        elif finding.needs_two_versions or not finding.script:
            yield Edit("left out", entry, "it cannot be replayed on one version")
        elif not record.fixed_in:
            yield Edit("added", entry, entry.versions)
        return
    if record.link and not entry.link:
        entry = replace(entry, link=record.link)
        yield Edit("linked", entry, record.link)
    # Another build may have further faults, which would pass for part of the trigger.
    if entry.finding.trigger is None and finding.trigger is not None and build and entry.is_accepted_on(build):
        entry = replace(entry, finding=replace(entry.finding, trigger=finding.trigger))
        yield Edit("trigger", entry, finding.trigger.words or "none was found")
    if record.fixed_in:
        yield from _closing(entry, record.fixed_in)
    elif not entry.covers(finding.version):
        yield Edit("outside", entry, f"fails on {finding.version}; to accept that, edit versions = {entry.versions!r}")
    elif build and record.is_triaged and not entry.is_accepted_on(build):
        yield Edit("accepted", entry.moved_to(build), f"now also on this build of {build.version}")


def _closing(entry: Entry, version: str) -> Iterator[Edit]:
    """Passing on a release older than the one that showed the bug is no fix."""
    if entry.covers(version) and Release(release_of(version)) >= Release(release_of(entry.finding.version)):
        closed = entry.closed_at(version)
        yield Edit("closed", closed, f"fixed in {version}, so now {closed.versions}")
