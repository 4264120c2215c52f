"""A pytket circuit in the JSON of the neutral form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isfinite, nan, pi
from typing import Any

from pytket.circuit import Bit, OpType, Qubit

from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.wire import library_object, matrix_gate, node
from qfuzz.targets.tket.hosted.logic import assignments, width_of
from qfuzz.targets.tket.hosted.toolkit import contents, moved_wires
from qfuzz.targets.tket.names import MULTI_CONTROLLED_TYPES, OP_TYPES

WIDEST_AS_MATRIX = 5
_TYPES = OpType.__members__
_GATES = {_TYPES[kind]: name for name, kind in OP_TYPES.items() if kind in _TYPES}
_MULTI_CONTROLLED = {_TYPES[kind]: name for name, kind in MULTI_CONTROLLED_TYPES.items() if kind in _TYPES}
_SUBCIRCUITS = (OpType.CircBox, OpType.CustomGate, OpType.StatePreparationBox)
_CLASSICAL = frozenset(
    {"SetBits", "CopyBits", "RangePredicate", "MultiBit", "ClExpr", "ClassicalExpBox"}
    | {"ClassicalTransform", "ExplicitPredicate", "ExplicitModifier"}
)
_LOGIC = {
    **{"And": "&", "Or": "|", "Xor": "^", "Not": "~", "Lsh": "<<", "Rsh": ">>", "Table": "lookup"},
    **{"Eq": "==", "Neq": "!=", "Lt": "<", "Gt": ">", "Leq": "<=", "Geq": ">=", "Add": "+", "Sub": "-", "Mul": "*"},
}


def read(circuit: Any, wires: Sequence[Any], bits: Sequence[Any]) -> tuple[list[Any], int]:
    place = {wire: index for index, wire in enumerate(wires)}
    place.update({bit: index for index, bit in enumerate(bits) if bit is not None})
    further = [bit for bit in circuit.bits if bit not in place]
    place.update({bit: len(bits) + index for index, bit in enumerate(further)})
    body: list[Any] = []
    _read_circuit(circuit, place, body)
    return body, len(bits) + len(further)


def _read_circuit(circuit: Any, place: Mapping[Any, int], body: list[Any]) -> None:
    phase = circuit.phase
    if phase != 0:
        body.append(["gphase", [], [_radians(phase)]])
    for command in circuit.get_commands():
        _read_op(command.op, command.args, place, body)
    ends = {place[wire]: place[end] for wire, end in moved_wires(circuit).items()}
    while ends:
        wire, end = ends.popitem()
        if wire != end:
            body.append(["swap", [wire, end]])
            ends[wire] = ends.pop(end)


def _radians(half_turns: Any) -> float:
    """NaN, which equals no circuit, where the angle has no finite real value."""
    try:
        angle = float(half_turns) * pi
    except TypeError:  # a symbol that binding left, or a value that is not real
        return nan
    return angle if isfinite(angle) else nan


def _read_op(op: Any, args: list[Any], place: Mapping[Any, int], body: list[Any]) -> None:
    kind = op.type
    name = _GATES.get(kind)
    if name is not None:
        params = [_radians(param) for param in op.params]
        body.append([name, [place[arg] for arg in args], [*params, 0.0] if name == "iswappow" else params])
    elif kind == OpType.Conditional:
        inner: list[Any] = []
        _read_op(op.op, args[op.width :], place, inner)
        condition = node("logic", op="==", args=[_value(args[: op.width], place), op.value])
        body.append(node("if", condition=condition, body=inner))
    elif kind == OpType.Measure:
        body.append(node("measure", qubits=[place[args[0]]], bits=[place[args[1]]]))
    elif kind == OpType.Reset:
        body.append(node("reset", qubits=[place[args[0]]]))
    elif kind == OpType.Barrier:
        qubits = [place[arg] for arg in args if arg in place and not isinstance(arg, Bit)]
        body.extend([node("barrier", qubits=qubits)] if qubits else [])
    elif kind.name in _CLASSICAL:
        if kind.name == "ClassicalExpBox" and not _names_its_operands(op, args):
            raise Unreadable("an expression that names other bits than its operands")
        for targets, term in assignments(op, args):
            body.append(node("assign", bits=[place[bit] for bit in targets], value=_value(term, place)))
    elif op.is_gate():
        body.append(_wide_gate(op, [place[arg] for arg in args]))
    elif not hasattr(op, "get_circuit"):
        raise Unreadable(f"the operation {kind.name}")
    elif kind == OpType.QControlBox and len(args) > WIDEST_AS_MATRIX:  # its decomposition is under test
        body.append(_controlled(op, [place[arg] for arg in args]))
    elif kind in _SUBCIRCUITS or kind.name.endswith("AssertionBox") or len(args) > WIDEST_AS_MATRIX or _is_symbolic(op):
        try:
            members = contents(op)
        except RuntimeError as error:
            raise Unreadable(f"a {kind.name} that TKET cannot unpack") from error
        _read_circuit(members, {unit: place[arg] for unit, arg in zip(members.qubits + members.bits, args)}, body)
    else:
        try:
            matrix = op.get_unitary()
        except RuntimeError as error:  # as when an angle is complex
            raise Unreadable(f"a {kind.name} that has no matrix") from error
        body.append(matrix_gate(matrix, [place[arg] for arg in args]))


def _is_symbolic(box: Any) -> bool:
    try:
        return bool(box.free_symbols())
    except RuntimeError as error:  # as when an angle inside is no number
        raise Unreadable(f"a {box.type.name} that TKET cannot unpack") from error


def _controlled(box: Any, qubits: list[int]) -> Any:
    values = [int(bit) for bit in box.get_control_state_bits()]
    targets = [Qubit(index) for index in range(len(qubits) - len(values))]
    inner: list[Any] = []
    _read_op(box.get_op(), list(targets), {qubit: index for index, qubit in enumerate(targets)}, inner)
    definition = node("definition", name="controlled", num_qubits=len(targets), body=inner)
    return node("call", definition=definition, qubits=qubits, modifiers=[node("control", values=values)])


def _names_its_operands(box: Any, args: list[Any]) -> bool:
    inputs = box.get_exp().all_inputs()
    return {bit for each in inputs for bit in ([each] if isinstance(each, Bit) else each.to_list())} <= set(args)


def _wide_gate(op: Any, qubits: list[int]) -> Any:
    kind, params = op.type, [_radians(param) for param in op.params]
    if kind in _MULTI_CONTROLLED:
        return library_object(_MULTI_CONTROLLED[kind], qubits, params, values=[1] * (len(qubits) - 1))
    if kind.name in ("NPhasedX", "TwinPhasedX") and qubits:
        return library_object("nphasedx", qubits, params)
    if kind.name == "PhasedXX":
        return ["aams", qubits, [*params, params[1]]]
    if kind.name == "PhaseGadget" and qubits:
        return library_object("pauli_rotation", qubits, params, letters="Z" * len(qubits))
    if kind.name == "Collapse":
        raise Unreadable("the operation Collapse")
    return matrix_gate(op.get_unitary(), qubits)


def _value(term: Any, place: Mapping[Any, int]) -> Any:
    if not isinstance(term, tuple):
        return term if isinstance(term, int) else node("bits", bits=[place[bit] for bit in term])
    width = width_of(term) or 64
    if term[0] in ("Zero", "One"):
        return 0 if term[0] == "Zero" else (1 << width) - 1
    if term[0] not in _LOGIC:
        raise Unreadable(f"the classical operator {term[0]}")
    return node("logic", op=_LOGIC[term[0]], args=[_value(operand, place) for operand in term[1:]], width=width)
