"""What Cirq documents of the transformers that replace or add measurements. Reproducers carry copies of these."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cirq
import numpy as np


def opened(ops: Iterable[Any]) -> Iterator[Any]:
    """The operations in order, with subcircuits opened, and without tags and identities."""
    for op in ops:
        if isinstance(op.untagged, cirq.CircuitOperation):
            yield from opened(op.untagged.mapped_circuit().all_operations())
        elif not isinstance(op.gate, cirq.IdentityGate):
            yield op.untagged


def act_alike(first: Any, second: Any) -> bool:
    if first == second:
        return True
    if first.qubits != second.qubits or not (cirq.has_kraus(first) and cirq.has_kraus(second)):
        return False
    if any(isinstance(op.gate, cirq.MeasurementGate) for op in (first, second)):
        return False
    if cirq.has_unitary(first) and cirq.has_unitary(second):
        return bool(np.allclose(cirq.unitary(first), cirq.unitary(second), rtol=0, atol=1e-9))
    channels = [cirq.operation_to_superoperator(op) for op in (first, second)]
    return bool(np.allclose(channels[0], channels[1], rtol=0, atol=1e-9))


def not_replaced(compiled: Any, measured: Any, replacement: Callable[[Any, bool], list[Any]]) -> list[str]:
    """Each measured qubit must get `replacement(qubit, is_inverted)`, and all else must stay as it was."""
    expected = []
    for op in opened(measured.all_operations()):
        if isinstance(op.gate, cirq.MeasurementGate):
            expected += [new for pair in zip(op.qubits, op.gate.full_invert_mask()) for new in replacement(*pair)]
        else:
            expected.append(op)
    actual, problems = list(opened(compiled.all_operations())), []
    for qubit in sorted({qubit for op in expected + actual for qubit in op.qubits}):
        should, does = ([op for op in ops if qubit in op.qubits] for ops in (expected, actual))
        if len(should) != len(does) or not all(map(act_alike, should, does)):
            problems.append(f"not the documented result: {qubit} should get {should}, and gets {does}")
    return problems


def flip_if_inverted(qubit: Any, is_inverted: bool) -> list[Any]:
    return [cirq.X(qubit)] if is_inverted else []


def dephasing(qubit: Any, is_inverted: bool) -> list[Any]:
    return [cirq.phase_damp(1).on(qubit)]


def not_randomised(compiled: Any, circuit: Any, is_clifford: bool) -> list[str]:
    """The circuit must be followed by a rotation of each qubit, and then by a measurement of all."""
    qubits, rotations = sorted(circuit.all_qubits()), compiled[-2:-1]
    allowed = cirq.has_stabilizer_effect if is_clifford else cirq.has_unitary
    holds = {
        "the circuit is changed": compiled[:-2] == circuit,
        "not each qubit is rotated": sorted(op.qubits for op in rotations.all_operations()) == [(q,) for q in qubits],
        "a rotation is outside the ensemble": all(map(allowed, rotations.all_operations())),
        "not all qubits are measured": list(compiled[-1:].all_operations()) == [cirq.measure(*qubits, key="m")],
    }
    return [f"not the documented result: {what}" for what, true in holds.items() if not true]
