"""Compares a compilation pass by pass. Each pass's output is close to its input, even where the whole is not."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from qfuzz.oracles.equivalence import Comparison, Output, compare
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Call, Gate, Program
from qfuzz.program.native import formulas
from qfuzz.program.walk import remap, walk
from qfuzz.targets.contract import Contract

MOST_SKIPPED = 2  # circuits in a row; one between passes need not be whole, but each attempt costs a full budget


def follow(
    source: Program, stages: Sequence[tuple[str, Output]], contract: Contract, tolerance: float
) -> tuple[Comparison, str | None]:
    """How far the last stage is from the source, and the pass at fault, if there is one. Raises `Undecided`.

    Each stage is a pass with its output. Their bounds and phases add up, and what the sound passes may err by is the
    slack in a faulty one's distance.
    """
    before, bound, phase = Output(source, tuple(range(source.num_qubits))), 0.0, 0.0
    faults: dict[str, Comparison] = {}
    skipped: list[str] = []
    for name, after in stages:
        if after == before and not skipped:
            continue
        # A new layout may number the spare wires differently, and change nothing else.
        renumbered = _in_order_of_meeting(before, source.num_qubits), _in_order_of_meeting(after, source.num_qubits)
        is_renumbered = _per_wire(renumbered[0].program) == _per_wire(renumbered[1].program)
        found = _compare_stages(source, renumbered if is_renumbered else (before, after), contract, tolerance)
        if found is None:
            skipped.append(name)
            if len(skipped) > MOST_SKIPPED:
                break
            continue
        if found.exceeds(tolerance):
            faults.setdefault("" if skipped else name, found)
        else:
            bound, phase = bound + found.bound, phase + (found.phase or 0.0)
        before, skipped = after, []
    if skipped:
        raise Undecided(f"neither the whole compilation nor its pass {skipped[0]} can be decided")
    if len(faults) > 1:
        raise Undecided("several passes change the meaning, and one may undo another")
    for name, found in faults.items():
        if found.exceeds(tolerance + bound):
            return Comparison(found.distance, slack=found.slack + bound, proved=True), name or None
    if faults or bound > tolerance:
        raise Undecided("the passes' errors add up to more than the tolerance")
    return Comparison(0.0, math.remainder(phase, math.tau), bound=bound, proved=True), None


def _per_wire(program: Program) -> list[list[int]]:
    """For each wire, the wires of each of its operations in turn."""
    met: list[list[int]] = [[] for _ in range(program.num_qubits)]
    for op in walk(program.body):
        if isinstance(op, Gate | Call):
            for wire in op.qubits:
                met[wire] += op.qubits
    return met


def _in_order_of_meeting(output: Output, width: int) -> Output:
    """With the wires from `width` on numbered by how the others reach them, which their old numbers do not affect."""
    program, met, order = output.program, _per_wire(output.program), list(range(width))
    for wire in order:
        order += [other for other in dict.fromkeys(met[wire]) if other not in order]
    place = {wire: index for index, wire in enumerate(dict.fromkeys([*order, *range(program.num_qubits)]))}
    return Output(replace(program, body=remap(program.body, place)), tuple(place[end] for end in output.final or ()))


def _compare_stages(
    source: Program, pair: tuple[Output, Output], contract: Contract, tolerance: float
) -> Comparison | None:
    """A proof of either answer, or None."""
    before, after = pair
    given, ends = before.program, before.final or ()
    # Spare wires start and end in |0>, so any pairing of them is sound. They usually keep their order.
    final = dict(zip(ends, after.final or (), strict=True))
    width = max(given.num_qubits, after.program.num_qubits)
    spare = iter(sorted(set(range(width)).difference(final.values())))
    places = tuple(final[wire] if wire in final else next(spare) for wire in range(given.num_qubits))
    output = Output(Program.of(width, after.program.body, after.program.num_bits), places)
    # Scratch bits may change, and an evolution gate may be read in two ways, so there a difference proves nothing.
    may_refute = given.result_bits == source.result_bits and not formulas(source)
    try:
        found = compare(given, output, contract, tolerance=tolerance)
        if found.exceeds(tolerance) and given.num_qubits > source.num_qubits and not contract.zero_inputs:
            found = compare(given, output, replace(contract, zero_inputs=True), tolerance=tolerance)
            return found if found.exceeds(tolerance) and may_refute else None  # the pass may rely on spare zeros
    except Undecided:
        return None
    return found if found.proved and (may_refute or not found.exceeds(tolerance)) else None
