"""What is known about the circuit between two steps. Preconditions and postconditions are stated in these terms."""

from __future__ import annotations

import math
from enum import IntEnum

from qfuzz.program import form
from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Call, Gate, Program, per_program
from qfuzz.program.native import formulas
from qfuzz.program.walk import is_unitary, num_controls, walk, walk_deep
from qfuzz.targets.qiskit.gates import BASIC, RESERVED
from qfuzz.targets.qiskit.render import is_gate_only
from qfuzz.targets.steps.entry import State


class Fact(IntEnum):
    """Sets of facts are plain integers, which are far quicker than flags."""

    HONEST_NAMES = 1 << 0  # no custom gate has the name of a built-in operation
    FLAT = 1 << 1  # no control flow
    BOUND = 1 << 2  # no symbols
    NO_STORES = 1 << 3  # nor variables
    INVERTIBLE = 1 << 4
    GATES_ONLY = 1 << 5  # converts to a gate
    VIRTUAL = 1 << 6  # this pass manager has chosen no layout
    LOWERED = 1 << 7  # the equivalence library knows every gate
    NARROW = 1 << 8  # no gate on more than two qubits
    LAID_OUT = 1 << 9  # this pass manager has applied a layout
    ROUTED = 1 << 10
    TRANSLATED = 1 << 11
    DIRECTED = 1 << 12
    SCHEDULED = 1 << 13
    ALIGNED = 1 << 14
    PADDED = 1 << 15
    OWN_ANGLES = 1 << 16  # no step has made rotations without regard to the target's fixed angles
    NO_MATRICES = 1 << 17  # no gate's definition is synthesised from a matrix


TIMING = Fact.SCHEDULED | Fact.ALIGNED | Fact.PADDED
# What a step may undo, by the kind of change that it makes.
REMOVES = TIMING
REWRITES = REMOVES | Fact.TRANSLATED | Fact.DIRECTED | Fact.OWN_ANGLES
GROUPS = REWRITES | Fact.LOWERED | Fact.GATES_ONLY | Fact.INVERTIBLE
RESTRUCTURES = GROUPS | Fact.NARROW | Fact.ROUTED | Fact.NO_MATRICES

_TABULATED = {"diagonal", "state_preparation", "initialize", "multiplexor", "multiplexed_rotation", "multiplier"}
_MATRICES = {"unitary", "multiplexor", "state_preparation", "initialize", Feature.POWER, Feature.FRACTIONAL_POWER}
_CONTROL_FLOW = {Feature.IF, Feature.SWITCH, Feature.FOR, Feature.WHILE, Feature.BOX}


@per_program
def initial_state(program: Program) -> State:
    features, names = features_of(program), gate_names(program)
    ops = list(walk_deep(program.body))
    calls = [op for op in ops if isinstance(op, Call)]
    gates = [op for op in ops if isinstance(op, Gate)]
    phase_gates = any(gate.name == "gphase" and gate.style % 3 == 2 for gate in gates)
    lowered = not (calls or phase_gates) and names - {"gphase"} <= BASIC and not any(gate.modifiers for gate in gates)
    flat = features.isdisjoint(_CONTROL_FLOW)
    no_stores = features.isdisjoint((Feature.ASSIGN, Feature.VARIABLES))
    exact = not formulas(program)  # an evolution gate's inverse, power and control are those of the exponential
    holds = {
        Fact.HONEST_NAMES: not any(call.definition.name in RESERVED for call in calls),
        Fact.FLAT: flat,
        Fact.BOUND: not program.bindings and Feature.LOOP_VARIABLE not in features,
        Fact.NO_STORES: no_stores,
        Fact.INVERTIBLE: exact and flat and no_stores and is_unitary(program.body) and "clifford" not in names,
        Fact.GATES_ONLY: exact and not program.num_bits and is_gate_only(program.body),
        Fact.LOWERED: lowered,
        Fact.NO_MATRICES: _MATRICES.isdisjoint(names | features) and not any(call.definition.native for call in calls),
        Fact.NARROW: not any(len(op.qubits) > 2 for op in ops if isinstance(op, Gate | Call)),
    }
    facts = Fact.VIRTUAL | Fact.OWN_ANGLES | sum(fact for fact, true in holds.items() if true)
    return State(facts, program.num_qubits, names - {"gphase"} if lowered else _written_names(program))


def _written_names(program: Program) -> frozenset[str] | None:
    """Where the program has only basic gates and users' own operations, which go by their classes' names."""
    ops = [op for op in walk(program.body) if isinstance(op, Gate | Call)]
    names = frozenset(op.name if isinstance(op, Gate) else op.definition.native.get("kind", "") for op in ops)
    kinds = {op.definition.native.get("kind") for op in ops if isinstance(op, Call)}
    is_plain = names - kinds - {"gphase"} <= BASIC and not any(op.modifiers for op in ops)
    return names - {"gphase"} if kinds and is_plain else None


@per_program
def lowered_size(program: Program) -> int:
    """Roughly how many one- and two-qubit gates the program comes to."""
    sizes: dict[int, int] = {}

    def of_block(block: form.Block) -> int:
        return sum(of_gate(op) if isinstance(op, Gate | Call) else 1 for op in walk(block))

    def of_gate(op: Gate | Call) -> int:
        width = len(op.qubits) - num_controls(op)
        if isinstance(op, Call):
            if id(op.definition) not in sizes:
                sizes[id(op.definition)] = of_block(op.definition.body)
            size = sizes[id(op.definition)]
        else:
            size = 4**width if op.name == "unitary" else 4 * 2**width if op.name in _TABULATED else max(1, width) ** 2
        for modifier in op.modifiers:
            if isinstance(modifier, form.Control):
                size *= 8 * len(modifier.values)
            elif isinstance(modifier, form.Power):
                size = max(size * math.ceil(abs(modifier.exponent)), 4**width)
        return size

    return of_block(program.body)


@per_program
def contents(program: Program) -> frozenset[str]:
    """The program's gate names and features, which tell whether a step would have work to do."""
    two_qubits = any(isinstance(op, Gate | Call) and len(op.qubits) > 1 for op in walk_deep(program.body))
    barriers = sum(isinstance(op, form.Barrier) for op in program.body)
    return gate_names(program).union(features_of(program), ["entangling"] * two_qubits, ["barriers"] * (barriers > 1))
