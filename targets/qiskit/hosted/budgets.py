"""How an approximation breaks the error that it was allowed. Reproducers carry copies of these functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from qiskit.circuit import QuantumCircuit
from qiskit.quantum_info import Operator

ROUNDING = 1e-12


def over_budget(synthesise: Callable[[Any], Any], circuit: Any, budget: float, name: str = "") -> list[str]:
    """The circuit's one-qubit gates of this name and their inverses go through `synthesise`, each on its own qubit."""
    chosen = (item for item in circuit.data if item.is_standard_gate() and not item.is_parameterized())
    gates = [item.operation for item in chosen if len(item.qubits) == 1 and name in ("", item.name)]
    gates += [gate.inverse() for gate in gates]
    spread, parts, found = QuantumCircuit(len(gates)), [np.eye(2)] * len(gates), []
    for qubit, gate in enumerate(gates):
        spread.append(gate, [qubit])
    made = synthesise(spread)
    for item in made.data:
        qubit = made.find_bit(item.qubits[0]).index
        parts[qubit] = item.operation.to_matrix() @ parts[qubit]
    for gate, part in zip(gates, parts):
        phase = np.exp(1j * np.angle(np.vdot(part, gate.to_matrix())))
        if (error := np.linalg.norm(gate.to_matrix() - phase * part, 2)) > budget + ROUNDING:
            found.append(
                f"over its error budget: {gate.name}{gate.params} is off by {error:.3g}, with {budget:g} allowed"
            )
    return found


def changed_observable(compiled: Any, circuit: Any, letter: str, qubits: list[int]) -> list[str]:
    """The observable is this Pauli, or this projector, on each of the qubits."""
    observable = Operator(np.eye(2**circuit.num_qubits))
    for qubit in qubits:
        observable = observable.compose(Operator.from_label(letter), [qubit])
    before, after = ((Operator(one).adjoint() @ observable @ Operator(one)).data for one in (circuit, compiled))
    return [f"another expectation value of a {'Pauli' if letter in 'XYZ' else 'projector'}"] * (
        not np.allclose(before, after, atol=1e-3)
    )
