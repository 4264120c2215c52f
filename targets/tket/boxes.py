"""Library objects as TKET boxes. Each builder gives the source of a box, and spells it as the gate's style says."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence

from qfuzz.program.expressions import arith, format_radians
from qfuzz.program.form import Gate
from qfuzz.program.library import MULTI_CONTROLLED, square
from qfuzz.targets.compiler import Declined
from qfuzz.targets.tket.names import OP_TYPES
from qfuzz.targets.tket.source import Script, listed, pick

WIDEST_TABLE = 8
_CX_CONFIGS = ("", *(f", CXConfigType.{name}" for name in ("Snake", "Star", "MultiQGate")))
_SEQUENCE_OPTIONS = (
    "",
    ", PauliSynthStrat.Pairwise",
    ", PauliSynthStrat.Individual",
    ", PauliSynthStrat.Sets, PauliPartitionStrat.NonConflictingSets",
    ", PauliSynthStrat.Sets, PauliPartitionStrat.CommutingSets, GraphColourMethod.Exhaustive, CXConfigType.Star",
)

Builder = Callable[[Gate, Script], str]
BOXES: dict[str, Builder] = {}


def _box(*names: str) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        BOXES.update(dict.fromkeys(names, builder))
        return builder

    return register


def flags(values: Iterable[int]) -> str:
    return repr([bool(value) for value in values])


def _numbers(values: Iterable[complex]) -> str:
    return listed(repr(value.real) if not value.imag else repr(value).strip("()") for value in map(complex, values))


def _matrix(entries: Sequence[complex]) -> str:
    return f"np.array({listed(map(_numbers, square(entries)))})"


def _states(width: int) -> list[tuple[bool, ...]]:
    if width > WIDEST_TABLE:
        raise Declined("a table on so many qubits")
    return list(itertools.product((False, True), repeat=width))


def _paulis(letters: str) -> str:
    return listed(f"Pauli.{letter}" for letter in letters)


def _op_map(width: int, ops: Sequence[str | None]) -> str:
    return listed(f"({list(state)}, {op})" for state, op in zip(_states(width), ops, strict=True) if op)


@_box("unitary")
def _unitary(gate: Gate, script: Script) -> str:
    if len(gate.qubits) > 3:
        raise Declined("TKET has no matrix gate on more than three qubits")
    return f"Unitary{len(gate.qubits)}qBox({_matrix(gate.data['matrix'])})"


@_box("diagonal", "phase_oracle")
def _diagonal(gate: Gate, script: Script) -> str:
    if gate.name == "diagonal":
        entries = f"np.exp(1j * np.array({listed(map(format_radians, gate.data['phases']))}))"
    else:
        entries = f"np.array({[1 - 2 * entry for entry in gate.data['table']]}, dtype=complex)"
    return f"DiagonalBox({entries}{pick(('', ', upper_triangle=False'), gate.style)})"


def _toffoli(width: int, images: Sequence[int], style: int) -> str:
    states = _states(width)
    pairs = listed(f"({list(states[source])}, {list(states[image])})" for source, image in enumerate(images))
    how = ("Matching", "Cycle", "Matching, OpType.Rx")
    return f"ToffoliBox({pairs}, ToffoliBoxSynthStrat.{pick(how, style)})"


@_box("basis_permutation")
def _basis_permutation(gate: Gate, script: Script) -> str:
    return _toffoli(len(gate.qubits), gate.data["images"], gate.style)


@_box("linear_function", "permutation")
def _linear(gate: Gate, script: Script) -> str:
    width = len(gate.qubits)
    rows = gate.data.get("rows") or [[column == source for column in range(width)] for source in gate.data["pattern"]]
    indices = f"{{Qubit(index): index for index in range({width})}}"
    return f"PhasePolyBox({width}, {indices}, [], np.array({[list(map(int, row)) for row in rows]}, dtype=bool))"


@_box("clifford")
def _clifford(gate: Gate, script: Script) -> str:
    calls = "".join(f".{OP_TYPES[name]}({', '.join(map(str, qubits))})" for name, qubits in gate.data["gates"])
    return f"UnitaryTableauBox(UnitaryTableau(Circuit({len(gate.qubits)}){calls}))"


@_box("pauli_rotation")
def _pauli_rotation(gate: Gate, script: Script) -> str:
    config = pick(_CX_CONFIGS, gate.style)
    return f"PauliExpBox({_paulis(gate.data['letters'])}, {script.angle(gate.params[0])}{config})"


@_box("pauli_evolution")
def _pauli_evolution(gate: Gate, script: Script) -> str:
    terms = [
        f"{_paulis(letters)}, {script.angle(arith('*', 2.0 * coefficient, gate.params[0]))}"
        for letters, coefficient in gate.data["terms"]
    ]
    gadgets, variant = listed(f"({term})" for term in terms), gate.style // 3
    if gate.style % 3 == 1:
        return f"TermSequenceBox({gadgets}{pick(_SEQUENCE_OPTIONS, variant)})"
    if gate.style % 3 == 2 and len(terms) == 2:
        return f"PauliExpPairBox({', '.join(terms)}{pick(_CX_CONFIGS, variant)})"
    return f"PauliExpCommutingSetBox({gadgets}{pick(_CX_CONFIGS, variant)})"


@_box("state_preparation", "initialize")
def _state(gate: Gate, script: Script) -> str:
    reset = ", with_initial_reset=True" if gate.name == "initialize" else ""
    return f"StatePreparationBox(np.array({_numbers(gate.data['amplitudes'])}){reset})"


@_box("multiplexor", "bit_oracle")
def _multiplexor(gate: Gate, script: Script) -> str:
    width = len(gate.qubits)
    ops: list[str | None]
    if gate.name == "multiplexor":
        ops = [f"Unitary1qBox({_matrix(matrix)})" for matrix in gate.data["matrices"]]
    elif gate.style % 4 == 3 or not any(gate.data["table"]) or width == 1:
        images = [state ^ gate.data["table"][state // 2] for state in range(1 << width)]
        return _toffoli(width, images, gate.style // 4)
    else:
        ops = ["Op.create(OpType.X)" if entry else None for entry in gate.data["table"]]
    if width == 1:
        return str(ops[0])
    kind = pick(("MultiplexorBox", "MultiplexedU2Box", "MultiplexedTensoredU2Box"), gate.style)
    if kind == "MultiplexedTensoredU2Box":
        ops = [op and f"[{op}]" for op in ops]
    return f"{kind}({_op_map(width - 1, ops)})"


@_box("multiplexed_rotation")
def _multiplexed_rotation(gate: Gate, script: Script) -> str:
    axis, angles = f"OpType.R{gate.data['axis']}", [script.angle(angle) for angle in gate.data["angles"]]
    ops = [f"Op.create({axis}, {angle})" for angle in angles]
    if len(gate.qubits) == 1:
        return ops[0]
    if gate.style % 3 == 0:
        return f"MultiplexedRotationBox({listed(angles)}, {axis})"
    kind = "MultiplexedRotationBox" if gate.style % 3 == 1 else "MultiplexedU2Box"
    return f"{kind}({_op_map(len(gate.qubits) - 1, ops)})"


def controlled(op: str, values: Sequence[int]) -> str:
    if not values:
        return op
    return f"QControlBox({op}, {len(values)}{'' if all(values) else ', ' + flags(values)})"


@_box("mcmt")
def _mcmt(gate: Gate, script: Script) -> str:
    values, kind = gate.data["values"], OP_TYPES.get(gate.data["gate"])
    targets = len(gate.qubits) - len(values)
    if kind is None:
        raise Declined(f"TKET has no {gate.data['gate']}")
    if gate.style % 2 and 0 < len(values) <= WIDEST_TABLE:
        return f"MultiplexedTensoredU2Box([({flags(values)}, [Op.create(OpType.{kind})] * {targets})])"
    calls = "".join(f".add_gate(OpType.{kind}, [{target}])" for target in range(targets))
    return controlled(f"CircBox(Circuit({targets}){calls})", values)


@_box(*MULTI_CONTROLLED)
def _multi_controlled(gate: Gate, script: Script) -> str:
    params = "".join(f", {script.angle(param)}" for param in gate.params)
    return controlled(f"Op.create(OpType.{OP_TYPES[MULTI_CONTROLLED[gate.name]]}{params})", gate.data["values"])
