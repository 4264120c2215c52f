"""A PennyLane tape in the neutral form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pennylane as qml

from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.wire import matrix_gate, node
from qfuzz.targets.pennylane.hosted.toolkit import (
    has_one_meaning,
    id_of,
    is_measurement,
    leaves,
    recorded,
    steps_of,
    value_in,
)
from qfuzz.targets.pennylane.names import CLASSES

WIDEST_AS_MATRIX = 7
WIDEST_TABLE = 8
_NAMES = {getattr(qml, kind): name for name, kind in CLASSES.items()}


def read(circuit: Any, wires: Sequence[Any], bits: Sequence[Any]) -> tuple[list[Any], int]:
    if circuit.batch_size is not None:
        raise Unreadable("a tape with a batch of parameters")
    if not all(map(has_one_meaning, circuit.operations)):
        raise Unreadable("a fractional power whose matrix is not that of its decomposition, or is not unitary")
    values = recorded(circuit)
    reader = _Reader(wires, len(bits))
    asked = {place: values[bit] for place, bit in enumerate(bits) if bit is not None and bit < len(values)}
    computed = {place: value for place, value in asked.items() if not reader.writes(value, place)}
    steps = steps_of(circuit)
    conditions = [op.meas_val for op in steps if isinstance(op, qml.ops.Conditional)]
    reader.needed = {id_of(one) for value in (*conditions, *asked.values()) for one in value.measurements}
    body = [item for op in steps for item in reader.operation(op)]
    body += [node("assign", bits=[place], value=reader.lookup(value)) for place, value in computed.items()]
    return body, reader.num_bits


def _table(value: Any) -> list[int]:
    """For each result of its measurements, of which the first is the least significant."""
    keys = [id_of(one) for one in value.measurements]
    if len(keys) > WIDEST_TABLE:
        raise Unreadable("a value that depends on many measurements")
    rows = ({key: number >> place & 1 for place, key in enumerate(keys)} for number in range(1 << len(keys)))
    return [value_in(value, row) for row in rows]


class _Reader:
    def __init__(self, wires: Sequence[Any], num_bits: int) -> None:
        self.wires, self.num_bits = {wire: index for index, wire in enumerate(wires)}, num_bits
        self.bits: dict[str, int] = {}
        self.needed: set[str] = set()

    def writes(self, value: Any, place: int) -> bool:
        """Lets a measurement write straight to the bit, if the value is no more than its result."""
        if not set(table := _table(value)) <= {0, 1}:
            raise Unreadable("a mid-circuit value that is no bit")
        return table == [0, 1] and self.bits.setdefault(id_of(value.measurements[0]), place) == place

    def bit(self, measurement: Any) -> int:
        if id_of(measurement) not in self.bits:
            self.bits[id_of(measurement)] = self.num_bits
            self.num_bits += 1
        return self.bits[id_of(measurement)]

    def lookup(self, value: Any) -> Any:
        bits, table = node("bits", bits=[self.bit(one) for one in value.measurements]), _table(value)
        return bits if table == [0, 1] else node("logic", op="lookup", args=[bits, *(int(bool(one)) for one in table)])

    def operation(self, op: Any) -> list[Any]:
        if isinstance(op, qml.ops.Conditional):
            return [node("if", condition=self.lookup(op.meas_val), body=self.operation(op.base))]
        qubits = [self.wires[wire] for wire in op.wires]
        if not is_measurement(op):
            return self.gate(op, qubits)
        if op.postselect is not None:
            raise Unreadable("postselection")
        is_read = id_of(op) in self.needed or not op.reset
        return ([node("measure", qubits=qubits, bits=[self.bit(op)])] if is_read else []) + [
            node("reset", qubits=qubits)
        ] * op.reset

    def gate(self, op: Any, qubits: list[int]) -> list[Any]:
        if isinstance(op, qml.GlobalPhase):
            return [["gphase", [], [-float(np.real(qml.math.toarray(op.data[0])))]]]
        if isinstance(op, qml.Identity):
            return [["id", [qubit]] for qubit in qubits]
        angles = [qml.math.toarray(angle) for angle in op.data] if type(op) in _NAMES else None
        if angles is not None and not any(map(np.iscomplexobj, angles)):
            return [[_NAMES[type(op)], qubits, *[[float(angle) for angle in angles]] * bool(angles)]]
        if isinstance(op, qml.ops.Controlled) and len(qubits) > WIDEST_AS_MATRIX:
            control = node("control", values=[int(value) for value in op.control_values])
            body = [item for part in leaves([op.base]) for item in self.operation(part)]
            return [_under(control, qubits[: len(op.control_wires)], item) for item in body]
        if not op.has_matrix or len(qubits) > WIDEST_AS_MATRIX or isinstance(op, qml.Projector):
            raise Unreadable(f"the operation {op.name}")
        return [matrix_gate(qml.math.toarray(op.matrix()), qubits)]


def _under(control: Any, controls: list[int], item: Any) -> Any:
    if isinstance(item, list):
        item = node("gate", name=item[0], qubits=item[1], params=item[2] if len(item) > 2 else [])
    return {**item, "qubits": controls + item["qubits"], "modifiers": [control, *item.get("modifiers", ())]}
