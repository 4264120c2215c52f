"""Turns Cirq's objects into the plain values that laws compare. Reproducers carry copies of these."""

from __future__ import annotations

import contextlib
import io
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import cirq
import numpy as np
import sympy

from qfuzz.targets.laws.hosted.matrices import in_turn, placed_on


def matrix_on(ops: Any, width: int, levels: int = 2) -> Any:
    """The product of the operations' own matrices, on the first wires of a line."""
    flat = cirq.flatten_to_ops(ops)
    return in_turn((placed_on(cirq.unitary(op), places(op.qubits), width, levels) for op in flat), levels**width)


def places(qubits: Iterable[Any]) -> list[int]:
    return [qubit.x for qubit in qubits]


def op_outline(op: Any) -> Any:
    return places(op.qubits), "".join(cirq.measurement_key_names(op)), "".join(map(str, cirq.control_keys(op)))


def circuit_outline(moments: Iterable[Any]) -> list[Any]:
    return [sorted(map(op_outline, moment)) for moment in moments]


def acted_on(state: Any, ops: Any) -> Any:
    for op in cirq.flatten_to_ops(ops):
        cirq.act_on(op, state)
    return state


def vector_state(vector: Any, wires: Sequence[Any]) -> Any:
    return cirq.StateVectorSimulationState(qubits=wires, initial_state=vector.copy(), dtype=np.complex128)


def density_state(density: Any, wires: Sequence[Any]) -> Any:
    return cirq.DensityMatrixSimulationState(qubits=wires, initial_state=density.copy(), dtype=np.complex128)


def tableau_images(tableau: Any) -> list[Any]:
    return [cirq.unitary(string) for string in (*tableau.destabilizers(), *tableau.stabilizers())]


def record_counts(records: Mapping[str, Any]) -> dict[Any, int]:
    keys = sorted(records)
    shots = zip(*([tuple(map(tuple, shot)) for shot in records[key].tolist()] for key in keys))
    return dict(Counter(tuple(zip(keys, shot)) for shot in shots))


def row_counts(rows: Any) -> dict[Any, int]:
    return dict(Counter(map(tuple, np.asarray(rows, int).tolist())))


def from_json(value: Any) -> Any:
    return cirq.read_json(json_text=cirq.to_json(value))


def from_repr(value: Any) -> Any:
    """Only for objects that a law has built, which hold no stored text."""
    return eval(repr(value), {"cirq": cirq, "np": np, "sympy": sympy})


def printed_lines(call: Callable[[], Any]) -> list[str]:
    with contextlib.redirect_stdout(io.StringIO()) as text:
        call()
    return text.getvalue().splitlines()


class AddTo(cirq.ArithmeticGate):
    """Adds its second register, or a constant, to its first."""

    def __init__(self, *registers: Any) -> None:
        self.operands = registers

    def registers(self) -> Any:
        return self.operands

    def with_registers(self, *registers: Any) -> Any:
        return AddTo(*registers)

    def apply(self, *values: int) -> int:
        return sum(values)


class ThroughAncilla(cirq.Gate):
    """Z to a power, which a simulator can get only from a decomposition that takes a further qubit."""

    def __init__(self, exponent: float) -> None:
        self.exponent = exponent

    def _num_qubits_(self) -> int:
        return 1

    def _decompose_with_context_(self, qubits: Sequence[Any], context: Any) -> Any:
        (ancilla,) = context.qubit_manager.qalloc(1)
        yield cirq.CNOT(*qubits, ancilla), cirq.Z(ancilla) ** self.exponent, cirq.CNOT(*qubits, ancilla)
        context.qubit_manager.qfree([ancilla])
