"""The rules that a generated program keeps beyond its structure, and drawing until one does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from qfuzz.generators.objects import PARTIAL
from qfuzz.program.expressions import bits_in
from qfuzz.program.features import Feature, Profile, features_of
from qfuzz.program.form import (
    Block,
    Box,
    Break,
    Call,
    Continue,
    For,
    Gate,
    If,
    Inverse,
    Measure,
    Program,
    Reset,
    Switch,
    While,
)
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import blocks_of, keep_wires, qubits_of, value_of, walk, walk_deep

_ATTEMPTS = 40
_TYPICAL_ROUNDS = 3


def fits(program: Program, profile: Profile) -> bool:
    """Whether the program keeps to all of the profile: its gates, its features and its rules for conditions."""
    if not profile.admits(program):
        return False
    if profile.measure_before_read and not _reads_only_measured(program.body, set()):
        return False
    if not profile.unconditional or Feature.IF not in features_of(program):
        return True
    conditionals = (op for op in walk_deep(program.body) if isinstance(op, If))
    return not any(
        isinstance(op, profile.unconditional) for at in conditionals for op in walk_deep(at.body + at.orelse)
    )


def _reads_only_measured(block: Block, measured: set[int]) -> bool:
    """Adds to `measured` the bits that the block is sure to measure."""
    for op in block:
        if isinstance(op, Gate):
            continue
        if isinstance(op, Measure):
            measured.update(op.bits)
        elif isinstance(op, Call):
            inside = {place for place, bit in enumerate(op.bits) if bit in measured}
            if op.bits and not _reads_only_measured(op.definition.body, inside):
                return False
            measured.update(op.bits[place] for place in inside)
        else:
            paths = [set(measured) for _ in blocks_of(op)]
            if not all(map(_reads_only_measured, blocks_of(op), paths)):
                return False
            loops_once = (isinstance(op, For) and op.values) or (isinstance(op, While) and op.body_first)
            if loops_once and not any(isinstance(inner, Break | Continue) for inner in walk([op])):
                measured.update(paths[0])
            if (value := value_of(op)) is not None and not measured.issuperset(bits_in(value)):
                return False
            if isinstance(op, If | Switch | Box):
                measured.update(set.intersection(*paths))
    return True


def count_branchings(block: Block) -> int:
    """About how many qubits are measured or reset on a path through the block."""
    count = 0
    for op in block:
        if isinstance(op, Measure | Reset) or (isinstance(op, Gate) and op.name == "initialize"):
            count += len(op.qubits)
        elif isinstance(op, Call):
            count += count_branchings(op.definition.body)
        elif inner := blocks_of(op):
            rounds = len(op.values) if isinstance(op, For) else _TYPICAL_ROUNDS if isinstance(op, While) else 1
            count += rounds * max(map(count_branchings, inner))
    return count


def partial_objects_are_defined(block: Block, zeroed: set[int]) -> bool:
    """Each must find its operands in zero, or be an inverse straight after its object. `zeroed` start in zero."""
    previous = None
    for op in block:
        if isinstance(op, Gate) and op.name in PARTIAL:
            undoes = previous is not None and op.modifiers == (Inverse(),) and previous == replace(op, modifiers=())
            needed = [op.qubits[place] for place in LIBRARY[op.name].zeroed(len(op.qubits))]
            if not undoes and (op.modifiers or not zeroed.issuperset(needed)):
                return False
        inner = (op.definition.body,) if isinstance(op, Call) else blocks_of(op)
        if not all(partial_objects_are_defined(body, set()) for body in inner):
            return False
        zeroed = zeroed | set(op.qubits) if isinstance(op, Reset) else zeroed - qubits_of([op])
        previous = op
    return True


def _without_idle_qubits(program: Program) -> Program:
    used = qubits_of(program.body)
    return program if len(used) == program.num_qubits else keep_wires(program, used, range(program.num_bits))


def first_fitting(draw: Callable[[], Program | None], profile: Profile) -> Program | None:
    """Drawing again settles the features that only a whole program shows, such as a measurement being the last."""
    for _ in range(_ATTEMPTS):
        program = draw()
        if program is not None and Feature.IDLE_QUBITS not in profile.features:
            program = _without_idle_qubits(program)
        if program is not None and (program.num_qubits or program.body) and fits(program, profile):
            return program
    return None
