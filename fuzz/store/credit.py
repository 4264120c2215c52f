"""Which strands found each finding. Workers count them for each group of failures, which later becomes a finding."""

from __future__ import annotations

import re
from collections import defaultdict

from qfuzz.crashes.finding import Finding
from qfuzz.oracles.narrowing import oracle_of
from qfuzz.store.database import Store
from qfuzz.store.origins import CORPUS, GENERATOR, KINDS, ORACLE, Strand, strands_of

_CREDITS = """
    SELECT DISTINCT coalesce(findings.merged_into, clusters.finding, clusters.id), counts.name
    FROM counts JOIN clusters ON clusters.id = substr(counts.name, 1, instr(counts.name, '|') - 1)
    LEFT JOIN findings ON findings.id = clusters.finding WHERE counts.axis = 'found'
"""


def credit_name(group: str, strand: Strand) -> str:
    """Its name on the tally's axis `found`."""
    return "|".join((group, *strand))


def load_credits(store: Store) -> dict[str, set[Strand]]:
    """By the id of the finding, or of the group if that is not triaged."""
    credits = defaultdict[str, set[Strand]](set)
    for identity, name in store.execute(_CREDITS):
        kind, _, strand = name.partition("|")[2].partition("|")
        if kind in KINDS:
            credits[identity].add(Strand(kind, strand))
    return credits


def found_by(finding: Finding, counted: set[Strand]) -> frozenset[Strand]:
    """The example that was kept counts too, and is all that a folder from an earlier release has."""
    strands = set(counted)
    if re.match(r"[\w-]+ ([\w-]+ )?#\d", finding.origin):  # not a file, a script or the baseline
        strands |= strands_of(finding.origin)
    if all(strand.kind != ORACLE for strand in strands):
        strands.add(Strand(ORACLE, oracle_of(finding.judgement)))
    if sum(strand.kind == GENERATOR for strand in strands) > 1:  # a generator's find joins the corpus, and fails there
        strands.discard(Strand(GENERATOR, CORPUS))
    return frozenset(strands)
