"""The functions that run the simulators. Every host sees them, so each imports its own SDK. Reproducers carry copies.

An outcome is a string of the values of `bits`, then of `qubits` measured at the end. A function gives None for a
circuit that its simulator does not claim to run, or that is so long that sampling it could pass for a hang.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np


def state_on(vector: Any, order: Sequence[Any], wires: Sequence[Any]) -> Any:
    """A state on `order`, rearranged for `wires`; the first is most significant. A qubit that one lacks is in |0>."""
    state = np.asarray(vector, dtype=complex).reshape([2] * len(order))
    state = state[tuple(slice(None) if wire in wires else 0 for wire in order)]
    held = [wire for wire in order if wire in wires]
    for wire in wires:
        if wire not in held:
            state, held = np.multiply.outer(state, [1, 0]), [*held, wire]
    return state.transpose([held.index(wire) for wire in wires]).ravel()


def aer_runs(circuit: Any, known: Sequence[str]) -> bool:
    return len(circuit.data) <= 300 and all(
        item.name in known and all(aer_runs(block, known) for block in getattr(item.operation, "blocks", ()))
        for item in circuit.data
    )


def aer_result(circuit: Any, shots: int, seed: int, options: dict[str, Any]) -> Any:
    from qiskit_aer import AerError, AerSimulator

    simulator = AerSimulator(max_parallel_threads=1, **options)
    if not aer_runs(circuit, [*simulator.configuration().basis_gates, "measure", "barrier", "store"]):
        return None
    try:
        result = simulator.run(circuit, shots=shots, seed_simulator=seed).result()
    except AerError as error:
        if "does not support" in str(error):
            return None
        raise
    if not result.success:
        raise RuntimeError(result.results[0].status if result.results else result.status)
    return result.data()


def aer_counts(circuit: Any, qubits: Sequence[Any], bits: Sequence[Any], shots: int, seed: int, **options: Any) -> Any:
    from qiskit import ClassicalRegister

    measured, ends = circuit.copy(), ClassicalRegister(len(qubits), "at_the_end")
    measured.add_register(ends)
    measured.measure(qubits, ends)
    result = aer_result(measured, shots, seed, options)
    if result is None:
        return None
    # A bit that a pass has dropped is None, and reads as 0.
    places = [measured.num_clbits if bit is None else measured.find_bit(bit).index for bit in [*bits, *ends]]
    counts: Counter[str] = Counter()
    for key, count in result["counts"].items():
        counts["".join(str(int(key, 16) >> place & 1) for place in places)] += count
    return dict(counts)


def aer_state(circuit: Any, wires: Sequence[Any], **options: Any) -> Any:
    from qiskit_aer.library import SaveStatevector

    saved = circuit.copy()
    saved.append(SaveStatevector(saved.num_qubits), saved.qubits)
    result = aer_result(saved, 1, 0, options)
    return None if result is None else state_on(result["statevector"], circuit.qubits[::-1], wires)


def cirq_runs(circuit: Any, kind: Any) -> bool:
    import cirq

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
    import cirq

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


def tket_state(circuit: Any, wires: Sequence[Any]) -> Any:
    return state_on(circuit.get_statevector(), circuit.qubits, wires) if 0 < circuit.n_qubits <= 11 else None
