"""What is known of a BQSKit circuit between two steps."""

from __future__ import annotations

from enum import IntFlag, auto

from qfuzz.program.form import Barrier, Call, Gate, Program, per_program
from qfuzz.program.walk import is_unitary, walk_deep
from qfuzz.targets.steps.entry import State


class Fact(IntFlag):
    UNITARY = auto()
    NO_BARRIERS = auto()
    FLAT = auto()  # it has no CircuitGate
    NARROW = auto()  # its gates are on one or two qubits, also inside blocks
    NAMED = auto()  # its gates are not composed, nor given by matrices, so optimisers can work out their gradients
    AS_WRITTEN = auto()  # it has the program's own gates


NUMERICAL = Fact.UNITARY | Fact.NO_BARRIERS | Fact.FLAT | Fact.NAMED


@per_program
def initial_state(program: Program) -> State:
    ops = list(walk_deep(program.body))
    gates = [op for op in ops if isinstance(op, Gate | Call)]
    holds = {
        Fact.UNITARY: is_unitary(op for op in ops if not isinstance(op, Barrier)),
        Fact.NO_BARRIERS: not any(isinstance(op, Barrier) for op in ops),
        Fact.FLAT: not any(isinstance(op, Call) for op in ops),
        Fact.NARROW: all(len(op.qubits) <= 2 for op in gates),
        Fact.NAMED: not any(op.modifiers or op.tags or getattr(op, "name", "") == "unitary" for op in gates),
        Fact.AS_WRITTEN: True,
    }
    return State(sum(fact for fact, is_true in holds.items() if is_true), program.num_qubits)
