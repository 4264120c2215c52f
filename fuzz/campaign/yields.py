"""Moves CPU time towards the subjects and generators that have found the most bugs for what they were given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from qfuzz.crashes.finding import Finding
from qfuzz.oracles.verdict import ADVISORY, WRONG_MEANING
from qfuzz.store.origins import source_of

Credit = dict[str, float]
FLOOR, CEILING = 0.7, 3.0  # times the share in the tables
LOUD_WORTH = 0.25  # of a silent wrong result; errors are many, and would draw the time away from the optimisers
# Findings' worth of trust in the tables. A generator has many more findings than a subject, and as much more noise.
SUBJECT_PRIOR, GENERATOR_PRIOR = 1.0, 6.0


def by_yield(
    shares: Mapping[str, float], found: Mapping[str, float], seconds: Mapping[str, float], prior: float
) -> dict[str, float]:
    """Each share, scaled by its findings over those that its time would bring at the common rate."""
    rate = sum(found.get(name, 0) for name in shares) / (sum(seconds.values()) or 1)
    return {
        name: share * min(CEILING, max(FLOOR, (found.get(name, 0) + prior) / (rate * seconds[name] + prior)))
        for name, share in shares.items()
    }


def credit(findings: Iterable[Finding]) -> tuple[Credit, Credit]:
    """What the findings of each subject, and of each generator, are worth."""
    subjects: Credit = defaultdict(float)
    generators: Credit = defaultdict(float)
    for finding in findings:
        worth = 0.0 if finding.kind in ADVISORY else 1.0 if finding.kind in WRONG_MEANING else LOUD_WORTH
        subjects[finding.component] += worth
        generators[source_of(finding.origin)] += worth
    return subjects, generators
