"""Keeps the failures that workers meet, and files the results of their triage."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Change, Finding, Outcome
from qfuzz.oracles.verdict import Kind
from qfuzz.store import findings
from qfuzz.store.database import Store
from qfuzz.store.errors import InternalErrorRecord, save_error
from qfuzz.store.facts import tested_builds
from qfuzz.store.groups import FailureGroup, load_groups, save_group
from qfuzz.store.records import stored_findings
from qfuzz.targets.builds import Build
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.messages import Sighting

MOST_GROUPS_WAITING = 2000


class FindingIndex:
    """Every method that changes something writes it to the store."""

    def __init__(
        self, store: Store, acceptance: Acceptance, *, reconsider: bool = True, named: Sequence[TargetRequest] = ()
    ) -> None:
        """With `reconsider`, it is decided anew which findings are known. The run's targets are `named`."""
        self.store, self.acceptance, self.baseline = store, acceptance, acceptance.baseline
        self.findings: dict[str, Finding] = {}
        self.requests: dict[str, TargetRequest] = {}
        self.fixed: set[str] = set()
        self.groups: dict[str, FailureGroup] = {}
        self.waiting: dict[str, FailureGroup] = {}  # the groups that have an example to triage
        self.unexplained: set[str] = set()  # ids of groups
        self._listed: dict[tuple[str, str], dict[str, Finding]] = {}
        self.knowledge = Knowledge()
        self.changes = self.knowledge.changes
        self._builds = tested_builds(store)
        with store.transaction():
            for record, _ in stored_findings(store, named):
                finding = self.findings[record.finding.id] = self._as_listed(record.finding)
                self.requests[finding.id] = record.request
                self.fixed.update([finding.id] if record.fixed_in else [])
                self.changes.update({finding.id: record.change} if record.change else {})
                if reconsider:
                    self._note_baseline(finding)
            for group in load_groups(store, named):
                self.groups[group.id] = group
                presumed, example = None if group.finding in self.findings else group.finding, group.example
                if reconsider and presumed and example and not self.baseline.covering(presumed, example.version):
                    group.finding = None  # this run has another baseline
                    self._save(group)
                self._learn(group)

    def expect_listed(self, compiler: str, version: str) -> None:
        """Lets a failure that looks like an entry of the baseline pass for it until it is triaged."""
        for entry in self.baseline.of(compiler):
            if entry.covers(version) and entry.finding.id not in self.fixed:
                self.knowledge.learn(entry.finding, version)
                if self.acceptance.covers_shape(entry, self._builds.get(f"{compiler} {version}")):
                    self.knowledge.by_shape.add(entry.finding.id)

    def note_builds(self) -> None:
        """Once the store has this run's builds, on which it may depend whether a finding is known."""
        self._builds = tested_builds(self.store)
        with self.store.transaction():
            for finding in self.findings.values():
                self._note_baseline(finding)

    def known(self, compiler: str, version: str) -> list[Finding]:
        """The old findings that a new one may turn out to be. Those listed for this version come first, and so win.

        Where the campaign has its own example of a listed bug, both serve, as only one may fail in another pass too.
        """
        own = {one.id: one for one in self._with_change(compiler, None, Change.UNCHANGED)}
        if (listed := self._listed.get((compiler, version))) is None:
            entries = sorted(self.baseline.of(compiler), key=lambda entry: not entry.covers(version))
            listed = self._listed[compiler, version] = {entry.finding.id: entry.finding for entry in entries}
        displaced = [finding for name, finding in listed.items() if name in own and own[name].case != finding.case]
        return [*(listed | own).values(), *displaced]

    def known_changes(self, compiler: str, change: Change | None) -> list[Finding]:
        """The findings that only one build has, on the side of this change."""
        if change is Change.FIXED:
            return self._with_change(compiler, change)
        listed = (entry.finding for entry in self.baseline.of(compiler))
        since = [finding for finding in listed if not self.acceptance.reference_has(finding)]
        return [*self._with_change(compiler, Change.INTRODUCED), *since]

    def _with_change(self, compiler: str, *changes: Change | None) -> list[Finding]:
        return [
            finding
            for name, finding in self.findings.items()
            if finding.compiler == compiler and not finding.needs_two_versions and self.changes.get(name) in changes
        ]

    def findings_of(self, groups: Iterable[str], request: TargetRequest) -> Iterator[tuple[Finding, Change | None]]:
        """What these groups of this target are, or are taken to be."""
        for group in (self.groups[identity] for identity in groups):
            if group.request == request and group.finding in self.findings:
                yield self.findings[group.finding], self.changes.get(group.finding)
            elif group.request == request and group.finding and group.example:
                yield replace(group.example, id=group.finding), None

    def sight(self, sighting: Sighting) -> None:
        fresh = FailureGroup(
            sighting.group, sighting.family, sighting.request, finding=sighting.finding, change=sighting.change
        )
        group = self.groups.setdefault(sighting.group, fresh)
        if group.finding in self.fixed:  # it may have come back, which only a triage can say
            group.finding, group.triages, group.next_at = None, 0, 0
        stored = group.example
        group.hits += sighting.hits
        group.unassigned += sighting.hits
        wanted = sighting.example is not None and group.example is None and group.hits >= group.next_at
        if (
            wanted
            and sighting.example is not None
            and (group.is_unexplained or len(self.waiting) < MOST_GROUPS_WAITING)
        ):
            group.example = replace(sighting.example, id=group.id, cause=self.baseline.cause_of(group.finding or ""))
        self._save(group, hits_only=group is not fresh and group.example is stored)

    def settle(
        self, identity: str, finding: Finding | None, cpu_so_far: float, change: Change | None = None
    ) -> str | None:
        """Files the triage of a group's example; None where it gave nothing. Returns the id of a new finding."""
        group = self.groups[identity]
        is_new = False
        if finding is not None and not finding.script and group.finding is not None:
            finding = None  # it did not recur, which is no reason to doubt what it was taken for
        if finding is not None and finding.outcome in (Outcome.CONFIRMED, Outcome.FLAKY):
            finding = replace(finding, id=self._identity_of(finding, change))
            is_new = self.file(finding, group.request, cpu_so_far, change)
            if group.change is Change.UNCHANGED and change is not Change.UNCHANGED:  # its other hits are still old
                findings.add_hits(self.store, finding.id, 1)
            else:
                if is_new and not group.unassigned:  # its example was counted for the finding it was taken to be
                    findings.add_hits(self.store, group.finding or "", -1)
                    group.unassigned = 1
                group.finding = finding.id
        elif finding is not None and finding.outcome is Outcome.UNCONFIRMED:
            message = f"a {finding.kind} in {finding.component} that its script does not confirm: {finding.note[-300:]}"
            save_error(self.store, InternalErrorRecord(finding.compiler, message, finding.case, script=finding.script))
        group.example, group.stored_history, group.triages = None, (), group.triages + 1
        # While a group yields nothing new, it is looked at ever more rarely. An error names its bug at once.
        told = finding is not None and (
            bucket.names_its_cause(finding.judgement) or (finding.kind is Kind.HANG and group.finding is not None)
        )
        group.next_at = (group.hits + 1) * (20 if told else 1 if is_new else 2)
        if group.change is not change:
            group.next_at = group.hits + 1  # that example was not what it seemed, and the next one may be
        self._save(group)
        return finding.id if is_new and finding is not None else None

    def _identity_of(self, finding: Finding, change: Change | None) -> str:
        """Two failures of one bucket that fare differently on the other build are two findings."""
        if change is None or self.changes.get(finding.id) is change:
            return finding.id
        variant = bucket.short_hash(finding.id, change)
        is_taken = finding.id in self.findings and (finding.id in self.changes or change is not Change.UNCHANGED)
        is_old_bug = change is Change.INTRODUCED and self.acceptance.reference_has(finding)
        return variant if is_taken or is_old_bug or variant in self.findings else finding.id

    def file(self, finding: Finding, request: TargetRequest, cpu_so_far: float, change: Change | None = None) -> bool:
        """Keeps the better of two examples of one bug. Says whether the bug is new to the campaign, or back."""
        held = self.findings.get(finding.id)
        is_new = held is None or finding.id in self.fixed
        if held is None:
            findings.insert(self.store, finding.id, cpu_so_far)
        if change is not None:
            self.changes[finding.id] = change
            findings.set_change(self.store, finding.id, change)
            self._note_baseline(finding)
        if held is None or is_new or findings.rank(finding) < findings.rank(held):
            self.update(finding, request)
        elif held.trigger is None and finding.trigger is not None:
            self.update(replace(held, trigger=finding.trigger), self.requests[held.id])
        return is_new and not (held is None and self._merge_as_the_baseline_does(finding))

    def _merge_as_the_baseline_does(self, finding: Finding) -> bool:
        """Says whether the finding is another form of a bug that the campaign holds."""
        bug = self.findings[finding.id].cause
        forms = self.baseline.forms_of(finding.id, finding.version) or self.baseline.forms_of(bug, finding.version)
        forms |= {
            name for name, other in self.findings.items() if other.cause in forms and name not in self.baseline.entries
        }
        forms = {name for name in forms - self.fixed if self.changes.get(name) is self.changes.get(finding.id)}
        first = next((name for name in self.findings if name in forms), finding.id)
        if first != finding.id:
            findings.merge(self.store, finding.id, first)
        return first != finding.id

    def _as_listed(self, finding: Finding) -> Finding:
        """With its entry's trigger, which was found on the build that was accepted."""
        entry = self.baseline.entries.get(finding.id)
        trigger = finding.trigger if entry is None or entry.finding.trigger is None else entry.finding.trigger
        tested = None if finding.id in self.changes else self._build_of(finding)
        return replace(finding, trigger=trigger, cause=self.acceptance.cause_of(finding, tested))

    def _build_of(self, finding: Finding) -> Build | None:
        return self._builds.get(f"{finding.compiler} {finding.version}")

    def update(self, finding: Finding, request: TargetRequest) -> None:
        bisected = self.findings[finding.id].bisected if finding.id in self.findings else ""
        finding = self._as_listed(replace(finding, bisected=finding.bisected or bisected))
        self.findings[finding.id], self.requests[finding.id] = finding, request
        self.fixed.discard(finding.id)
        findings.set_failing(self.store, finding, request)
        self._note_baseline(finding)

    def mark_fixed(self, identity: str, version: str) -> None:
        self.fixed.add(identity)
        self.knowledge.quiet -= {one.id for one in self.groups.values() if one.finding == identity and not one.example}
        findings.set_fixed(self.store, identity, version)

    def stale(self, request: TargetRequest, version: str) -> Iterable[Finding]:
        """The findings of this target that were last seen in another version, or in a build that may have changed."""
        own = (
            finding
            for finding in self.findings.values()
            if (self.requests[finding.id].text, self.requests[finding.id].own_passes)
            == (request.text, request.own_passes)
        )
        return [finding for finding in own if finding.version != version or "@" in request.text]

    def _note_baseline(self, finding: Finding) -> None:
        entry = self.baseline.covering(finding.id, finding.version) or self.baseline.covering(
            finding.cause, finding.version
        )
        is_accepted = self.acceptance.accepts(finding, self.changes.get(finding.id), self._build_of(finding))
        findings.set_accepted(self.store, finding.id, is_accepted, entry.link if entry else "")

    def _save(self, group: FailureGroup, *, hits_only: bool = False) -> None:
        if group.finding in self.findings and group.finding not in self.fixed:
            findings.add_hits(self.store, group.finding, group.unassigned)
            group.unassigned = 0
        save_group(self.store, group, hits_only=hits_only)
        self._learn(group)

    def _learn(self, group: FailureGroup) -> None:
        (self.unexplained.add if group.is_unexplained else self.unexplained.discard)(group.id)
        if group.example is None:
            self.waiting.pop(group.id, None)
        else:
            self.waiting[group.id] = group
        is_resting = 1.5 * group.hits + 10 < group.next_at and group.finding not in self.fixed
        if group.example is not None or is_resting:
            self.knowledge.quiet.add(group.id)
        else:
            self.knowledge.quiet.discard(group.id)
        finding = self.findings.get(group.finding or "")
        if finding is not None and group.triages and finding.id not in self.fixed:
            self.knowledge.learn(finding, finding.version, group.family)
