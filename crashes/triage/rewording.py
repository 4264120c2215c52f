"""Recognises a known crash whose message a release has reworded, and whose id is therefore new."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Sequence

from qfuzz.crashes.finding import Finding
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.settings import Case

_LEAST_LIKENESS = 0.7


def is_rewording(old: Judgement, new: Judgement) -> bool:
    """Of two failures of one case: whether they are the same exception, from the same place, in other words."""
    if old.kind not in (Kind.CRASH, Kind.UNEXPECTED_REFUSAL) or (old.kind, old.site) != (new.kind, new.site):
        return False
    old_class, _, old_words = old.symptom.partition(":")
    new_class, _, new_words = new.symptom.partition(":")
    same_stage = (old.component == CONSTRUCTION) == (new.component == CONSTRUCTION)
    if old_class != new_class or old_words == new_words or not same_stage:
        return False
    # Native code gives no place, and all its panics share a class, so most of the words have to stay.
    return bool(old.site) or difflib.SequenceMatcher(None, old_words, new_words).ratio() >= _LEAST_LIKENESS


def reworded_crash(finding: Finding, known: Sequence[Finding], shows: Callable[[Case], bool]) -> Finding | None:
    """The known crash whose own case now fails just as this finding does, which `shows` tests."""
    if any(other.id == finding.id for other in known):
        return None
    alike = (
        other
        for other in known
        if other.compiler == finding.compiler and is_rewording(other.judgement, finding.judgement)
    )
    return next((other for other in alike if shows(other.case)), None)
