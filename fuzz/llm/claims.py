"""Checks a model's claim that two programs mean the same."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.oracles.limits import EQUAL, Undecided
from qfuzz.program.form import Program


def mean_the_same(original: Program, rewritten: Program) -> bool | None:
    """Up to global phase, on the same wires. None where the reference can prove neither answer."""
    from qfuzz.oracles.equivalence import compare  # loads a compiled kernel

    if (original.num_qubits, original.result_bits) != (rewritten.num_qubits, rewritten.result_bits):
        return False
    if rewritten.bindings:
        if not original.bindings or not rewritten.bindings[0].keys() <= original.bindings[0].keys():
            return None
        rewritten = replace(rewritten, bindings=original.bindings)
    try:
        comparison = compare(original, rewritten, enough=EQUAL)
    except Undecided:
        return None
    return not comparison.exceeds(EQUAL) if comparison.proved else None
