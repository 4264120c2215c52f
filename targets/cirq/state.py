"""What is known about a Cirq circuit between two steps, and the conditions on a program that entries share."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import cache

from qfuzz.program.features import Feature
from qfuzz.program.form import Call, Gate, Program, per_program
from qfuzz.program.walk import is_unitary, walk_deep
from qfuzz.targets.cirq.keys import LATEST
from qfuzz.targets.cirq.render import Rendering, render
from qfuzz.targets.steps.entry import Use, holding

_WIDEST_GATE_IN_A_WIDE_PROGRAM = 6
_NESTING = (Feature.BOX, Feature.CUSTOM_GATES, Feature.SUBCIRCUITS, Feature.FOR, Feature.REPEAT_UNTIL)


class Fact(IntEnum):
    NARROW = 1 << 0  # no gate on more than two qubits
    NO_QUDITS = 1 << 1
    OWN_WIRES = 1 << 2  # every qubit is one of the program's
    UNMOVED = 1 << 3  # no step has reported other qubits or keys
    UNROUTED = 1 << 4
    RECORDS = 1 << 5  # each key has as many records as in the program


@cache
def renderer(names: frozenset[str]) -> Callable[[Program], Rendering]:
    """For the release that has these names. It renders each program once."""
    return per_program(lambda program: render(program, names))


def rendering(use: Use) -> Rendering:
    return renderer(use.compiler.info.names)(use.program)


is_unitary_program = per_program(lambda program: is_unitary(program.body))


def unitary(use: Use) -> bool:
    return is_unitary_program(use.program)


def numeric(use: Use) -> bool:
    return not use.program.bindings


nested, measures, symbolic = holding(*_NESTING), holding(Feature.MEASURE), holding(Feature.SYMBOLS)


def unconditional(use: Use) -> bool:
    return not use.has(Feature.IF, Feature.SWITCH, Feature.REPEAT_UNTIL)


def unrollable(use: Use) -> bool:
    return not use.has(Feature.REPEAT_UNTIL)


def latest_records_only(use: Use) -> bool:
    return not use.has(Feature.REWRITTEN_BITS) and all(place.record == LATEST for place in rendering(use).places)


def library_gates_only(use: Use) -> bool:
    return not rendering(use).has_own_classes


def narrow_gates(use: Use) -> bool:
    """Cirq takes the matrix of an operation freely, also that of a whole subcircuit."""
    program = use.program
    return program.num_qubits <= 8 or not (nested(use) or _widest_gate(program) > _WIDEST_GATE_IN_A_WIDE_PROGRAM)


@per_program
def _widest_gate(program: Program) -> int:
    return max((len(op.qubits) for op in walk_deep(program.body) if isinstance(op, Gate | Call)), default=0)
