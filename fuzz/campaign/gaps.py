"""The work that a run was asked for and did not do. Any of it makes the run inconclusive."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from qfuzz.crashes.text import plural
from qfuzz.oracles.verdict import Verdict
from qfuzz.store.policy import Policy
from qfuzz.store.tally import SAMPLED, VERDICTS, Tally, Version
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.messages import Description


def shortfall(verdicts: Mapping[str, float], policy: Policy) -> str | None:
    """Why these checks say too little of what they were for; None where most of them reached a verdict."""
    decided = [Verdict.PASS, Verdict.FAIL, *[SAMPLED] * policy.excuses(SAMPLED)]
    open_ones = {name: round(verdicts.get(name, 0)) for name in VERDICTS if name not in decided}
    settled, left_open = round(sum(verdicts.get(name, 0) for name in decided)), sum(open_ones.values())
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
    verdicts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for description in found.values():
        version = Version(description.compiler, description.version)
        counts, target = tally.of[version], " ".join(version)
        for subject in description.subjects:
            asked = [f"{name} on {target}" for name in (subject.name, subject.category) if name in passes]
            for name in asked if passes else [target]:
                for verdict in VERDICTS:
                    verdicts[name][verdict] += round(counts.get(("subject", subject.name, verdict), 0))
    for name, its_verdicts in verdicts.items():
        if (reason := shortfall(its_verdicts, policy)) is not None:
            yield f"{name} {reason}"
