"""Runs Aer, and lists a wide circuit's matrices. Reproducers carry copies of these functions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from qiskit import ClassicalRegister
from qiskit.quantum_info import Operator

from qfuzz.targets.host.branches import state_on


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


def matrix_steps(circuit: Any) -> Iterator[Any]:
    for item in circuit.data:
        if item.name in ("measure", "reset"):
            yield item.name, [*item.qubits, *item.clbits]
        elif len(item.qubits) > 5 and getattr(item.operation, "definition", None) is not None:
            inner = item.operation.definition
            outer = dict(zip([*inner.qubits, *inner.clbits], [*item.qubits, *item.clbits], strict=True))
            yield from ((action, [outer[wire] for wire in wires]) for action, wires in matrix_steps(inner))
        elif item.name not in ("barrier", "delay"):
            yield Operator(item.operation).data, item.qubits[::-1]
