"""Moves CPU time towards the subjects and generators that have found the most bugs for what they were given."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from qfuzz.crashes.finding import Finding
from qfuzz.oracles.verdict import ADVISORY

FLOOR, CEILING = 0.5, 3.0  # times the share in the tables
# Findings' worth of trust in the tables. A generator has many more findings than a subject, and as much more noise.
SUBJECT_PRIOR, GENERATOR_PRIOR = 1.0, 6.0


def by_yield(
    shares: Mapping[str, float], found: Counter[str], seconds: Mapping[str, float], prior: float
) -> dict[str, float]:
    """Each share, scaled by its findings over those that its time would bring at the common rate."""
    rate = sum(found[name] for name in shares) / (sum(seconds.values()) or 1)
    return {
        name: share * min(CEILING, max(FLOOR, (found[name] + prior) / (rate * seconds[name] + prior)))
        for name, share in shares.items()
    }


def credit(findings: Iterable[Finding]) -> tuple[Counter[str], Counter[str]]:
    """The number of findings of each subject, and of each generator."""
    bugs = [finding for finding in findings if finding.kind not in ADVISORY]
    return Counter(bug.component for bug in bugs), Counter(bug.origin.partition(" ")[0] for bug in bugs)
