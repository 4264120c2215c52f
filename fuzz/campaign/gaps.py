"""The work that a run was asked for and did not do. Any of it makes the run inconclusive."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.crashes.accepted import reference_option
from qfuzz.crashes.text import one_line, plural
from qfuzz.oracles.verdict import Verdict
from qfuzz.store.policy import Policy
from qfuzz.store.tally import SAMPLED, VERDICTS, Row, Tally, Version, total
from qfuzz.targets.request import TargetRequest
from qfuzz.transforms.registry import meant_by
from qfuzz.worker.jobs import Description


def shortfall(verdicts: Row, policy: Policy) -> str | None:
    """Why these checks say too little of what they were for; None where most of them reached a verdict."""
    decided = [Verdict.PASS, Verdict.FAIL, *[SAMPLED] * policy.excuses(SAMPLED)]
    open_ones = {name: round(verdicts[name]) for name in VERDICTS if name not in decided}
    settled, left_open = round(sum(verdicts[name] for name in decided)), sum(open_ones.values())
    if not settled + left_open:
        return "was never checked"
    if left_open <= settled:
        return None
    parts = ", ".join(f"{count:,} {name}" for name, count in open_ones.items() if count)
    return f"got a verdict in only {settled:,} of {plural(settled + left_open, 'check')} ({parts})"


def unanswered_subjects(
    passes: tuple[str, ...], found: Mapping[TargetRequest, Description], tally: Tally, policy: Policy
) -> Iterator[str]:
    """Of the targets, and of the passes and categories that were asked for by name."""
    verdicts = defaultdict[str, Row](Row)
    for description in found.values():
        version = Version(description.compiler, description.version)
        counts, target = tally.of[version], " ".join(version)
        for subject in description.subjects:
            asked = [f"{name} on {target}" for name in (subject.name, subject.category) if name in passes]
            for name in asked if passes else [target]:
                verdicts[name].add(counts.subject[subject.name])
    for name, its_verdicts in verdicts.items():
        if (reason := shortfall(its_verdicts, policy)) is not None:
            yield f"{name} {reason}"


def unused_transforms(words: tuple[str, ...], tally: Tally, policy: Policy) -> Iterator[str]:
    """Of the transformations and families that were asked for by name."""
    rows = tally.combined().transform
    for word in words:
        if (reason := shortfall(total(rows[each.name] for each in meant_by(word)), policy)) is not None:
            yield f"the transformation {word} {reason}"


def taken_on_trust(
    found: Mapping[TargetRequest, Description], index: FindingIndex, met: Collection[str]
) -> Iterator[str]:
    """The wrong results, among the failure groups that the run `met`, which nothing but their id calls known."""
    for request, description in found.items():
        doubtful = {
            finding.id
            for finding, change in index.findings_of(met, request)
            if index.acceptance.rests_on_id(finding, change, description.build)
        }
        if doubtful:
            yield (
                f"{plural(len(doubtful), 'wrong result')} of {description.build.key} passed for known by id alone"
                f" ({one_line(', '.join(sorted(doubtful)), 80)}), which a new bug would too;"
                f" add {reference_option(description.compiler)}"
            )
