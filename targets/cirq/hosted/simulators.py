"""Runs Cirq's simulators, and lists a wide circuit's matrices. Reproducers carry copies of these functions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import cirq
import numpy as np

from qfuzz.targets.host.branches import state_on


def cirq_runs(circuit: Any, kind: Any) -> bool:
    if any(qubit.dimension != 2 for qubit in circuit.all_qubits()):
        return False
    parts = cirq_parts(circuit)
    if any(map(cirq.is_parameterized, parts)):  # symbols that cancel leave a SymPy constant, which nothing binds
        return False
    if kind in (cirq.CliffordSimulator, cirq.StabilizerSampler):
        return all(map(cirq.CliffordSimulator.is_supported_operation, [*circuit.all_operations(), *parts]))
    return True


def cirq_parts(circuit: Any) -> list[Any]:
    """The operations that a simulator meets one by one, those inside subcircuits too."""
    parts = []
    for op in circuit.all_operations():
        unrolled = getattr(op.without_classical_controls().untagged, "mapped_circuit", None)
        parts += cirq_parts(unrolled()) if unrolled else [op]
    return parts


def cirq_counts(
    kind: Any, circuit: Any, qubits: Sequence[Any], bits: Sequence[Any], shots: int, seed: int, **options: Any
) -> Any:
    if not cirq_runs(circuit, kind) or len(cirq_parts(circuit)) > 40:
        return None
    measured = circuit.unfreeze() + cirq.Circuit(cirq.measure(*qubits, key="at the end"))
    seeded = {} if kind is cirq.ClassicalStateSimulator else {"seed": seed}
    records = kind(**seeded, **options).run(measured, repetitions=shots).records
    columns = [  # a record that the result lacks reads as zero
        records[key][:, row, digit] if key in records and row < records[key].shape[1] else np.zeros(shots)
        for key, row, digit in bits
    ]
    table = np.column_stack([*columns, records["at the end"][:, 0]]).astype(int)
    return dict(Counter("".join(map(str, row)) for row in table.tolist()))


def cirq_state(kind: Any, circuit: Any, wires: Sequence[Any], **options: Any) -> Any:
    if not cirq_runs(circuit, kind):
        return None
    order = sorted({*circuit.all_qubits(), *wires})
    result = kind(**options).simulate(circuit, qubit_order=order)
    vector = result.final_state.state_vector() if hasattr(result, "final_state") else result.final_state_vector
    return state_on(vector, order, wires)


def matrix_steps(circuit: Any) -> Iterator[Any]:
    for op in circuit.all_operations():
        if isinstance(op.untagged, cirq.CircuitOperation):
            yield from matrix_steps(op.untagged.mapped_circuit())
        elif isinstance(op.gate, cirq.MeasurementGate):
            for digit, qubit in enumerate(op.qubits):
                flips = [(cirq.unitary(cirq.X), [qubit])] * int(op.gate.full_invert_mask()[digit])
                yield from [*flips, ("measure", [qubit, (op.gate.key, -1, digit)]), *flips]
        elif isinstance(op.gate, cirq.ResetChannel):
            yield "reset", op.qubits
        elif not isinstance(op.gate, (cirq.WaitGate, cirq.IdentityGate)):
            yield cirq.unitary(op), op.qubits
