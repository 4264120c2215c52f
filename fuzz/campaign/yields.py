"""What each strand has earned, and the steering of CPU time towards those that earn most for what they were given."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from qfuzz.crashes.finding import Finding
from qfuzz.oracles.verdict import ADVISORY, WRONG_MEANING
from qfuzz.store.origins import GENERATOR, KINDS, TRANSFORM, Strand, generator_of
from qfuzz.store.records import Record
from qfuzz.store.tally import Tally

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
        generators[generator_of(finding.origin)] += worth
    return subjects, generators


@dataclass(frozen=True)
class Yield:
    """`only` has the ids of the findings that no other strand of its kind found.

    `overlaps` says how many of its findings each of those others found too.
    """

    programs: int
    checks: int
    failed_checks: int
    cpu_seconds: float
    findings: int
    found_only_by: int
    only: list[str]
    overlaps: dict[str, int]
    false_alarms: int  # flags of a statistical test that the exact oracle dismissed


def yields_of(tally: Tally, records: Iterable[Record]) -> dict[str, dict[str, Yield]]:
    """By kind of strand and by name. A failure that is not triaged yet is no finding."""
    counts, found = tally.combined(), defaultdict[Strand, list[Record]](list)
    for record in records:
        for strand in record.strands if record.is_triaged else ():
            found[strand].append(record)

    def row(strand: Strand) -> Yield:
        counted, own = getattr(counts, strand.kind)[strand.name], found[strand]
        others = {
            one.finding.id: [each.name for each in one.strands - {strand} if each.kind == strand.kind] for one in own
        }
        only = sorted(one.finding.id for one in own if not others[one.finding.id] and _needs(one, strand))
        overlaps = dict(Counter(sorted(name for names in others.values() for name in names)).most_common())
        programs, seconds = round(counted.programs + counted.lent), round(counted.seconds, 2)
        checks, alarms = (counted.checks, round(counted["fail"])), round(counted.dismissed)
        return Yield(programs, *checks, seconds, len(own), len(only), only, overlaps, alarms)

    strands = {*found, *(Strand(kind, name) for kind in KINDS for name in getattr(counts, kind) if name)}
    return {kind: {one.name: row(one) for one in sorted(strands) if one.kind == kind} for kind in KINDS}


def _needs(record: Record, strand: Strand) -> bool:
    """A transformation is not alone in a finding that some generator's plain programs met as well."""
    return strand.kind != TRANSFORM or sum(each.kind == GENERATOR for each in record.strands) == 1
