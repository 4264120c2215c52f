"""Two Qiskit circuits, for `assert_equivalent`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from qiskit.circuit import QuantumCircuit, Qubit

from qfuzz.targets.pairing import Pairing
from qfuzz.targets.qiskit.hosted.toolkit import bits_by_position, placement


def pair(before: Any, after: Any) -> Pairing | None:
    if not (isinstance(before, QuantumCircuit) and isinstance(after, QuantumCircuit)):
        return None
    layout = None if after.layout == before.layout else after.layout  # one that both have is from an earlier time
    if after.num_qubits < before.num_qubits:
        after = after.copy()
        after.add_bits([Qubit() for _ in before.qubits[after.num_qubits :]])
    initial, final = placement(after, before.num_qubits, layout)
    bits, symbols = list(before.clbits), {symbol.name for side in (before, after) for symbol in side.parameters}
    wires = list(before.qubits), bits, initial, final, bits_by_position(after, bits)
    return Pairing(before, after, *wires, symbols, _formulas, places=after.qubits, label=after.qubits.index)


def _formulas(circuit: Any) -> Iterator[str]:
    yield str(circuit.global_phase)
    for item in circuit.data:
        symbolic = [param for param in item.params if getattr(param, "parameters", None)]
        for param in symbolic:
            yield from _formulas(param) if hasattr(param, "data") else [str(param)]
        if symbolic and not item.is_standard_gate():
            operation = getattr(item.operation, "base_op", item.operation)
            # Only a gate that was made from a circuit hides formulas; a library gate would be synthesised.
            if type(operation).__name__ in ("Gate", "Instruction", "ControlledGate") and operation.definition:
                yield from _formulas(operation.definition)
