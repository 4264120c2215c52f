"""The rules that a generated program keeps beyond its structure, and drawing until one does."""

from __future__ import annotations

from collections.abc import Callable

from qfuzz.program.expressions import bits_in
from qfuzz.program.features import Feature, Profile, features_of
from qfuzz.program.form import Block, Box, Break, Call, Continue, For, Gate, If, Measure, Program, Switch, While
from qfuzz.program.walk import blocks_of, keep_wires, qubits_of, value_of, walk, walk_deep

_ATTEMPTS = 40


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


def without_idle_qubits(program: Program) -> Program:
    used = qubits_of(program.body)
    return program if len(used) == program.num_qubits else keep_wires(program, used, range(program.num_bits))


def first_fitting(draw: Callable[[], Program | None], profile: Profile) -> Program | None:
    """Drawing again settles the features that only a whole program shows, such as a measurement being the last."""
    for _ in range(_ATTEMPTS):
        program = draw()
        if program is not None and Feature.IDLE_QUBITS not in profile.features:
            program = without_idle_qubits(program)
        if program is not None and (program.num_qubits or program.body) and fits(program, profile):
            return program
    return None
