"""Proofs for failures that matrices and branches cannot show."""

from __future__ import annotations

from qfuzz.crashes.evidence import Evidence
from qfuzz.oracles.verdict import Judgement
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

KITS: tuple[str, ...] = ()  # further modules whose functions a reproducer may copy


def special_proof(target: Target, case: Case, failure: Judgement, evidence: Evidence) -> str | None:
    """All of a reproducer that follows the building of the circuit, or None where the usual proofs serve."""
    return None
