"""What synthesised circuits must do."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from qiskit.circuit import QuantumCircuit
from qiskit.circuit.equivalence_library import SessionEquivalenceLibrary
from qiskit.quantum_info import Operator, Statevector
from qiskit.transpiler.passes import HighLevelSynthesis, HLSConfig
from qiskit.transpiler.passes.synthesis.plugin import HighLevelSynthesisPluginManager

from qfuzz.targets.laws.hosted.meanings import evolution, pauli_matrix, pauli_sum


def ramp_through(circuit: Any, inputs: int, outputs: int) -> Any:
    """The first `inputs` qubits get amplitudes 1, 2, 3 and so on. Any after the first `outputs` must end in zero."""
    state = np.zeros(2**circuit.num_qubits, complex)
    state[: 2**inputs] = np.arange(2**inputs) + 1
    return Statevector(state).evolve(circuit).data[: 2**outputs]


def moved_ramp(inputs: int, outputs: int, image: Callable[[int], int]) -> Any:
    state = np.zeros(2**outputs, complex)
    state[[image(index) for index in range(2**inputs)]] = np.arange(2**inputs) + 1
    return state


def summed(size: int, kind: str) -> Any:
    """The qubits hold a carry if the adder is "full", then both numbers, and then a carry unless it is "fixed"."""
    start, top = int(kind == "full"), size + (kind != "fixed")

    def image(index: int) -> int:
        carry, first, second = index % 2**start, (index >> start) % 2**size, index >> start + size
        return index % 2 ** (start + size) + ((carry + first + second) % 2**top << start + size)

    return moved_ramp(start + 2 * size, start + size + top, image)


def by_plugin(gate: Any, spare: int, **methods: Any) -> Any:
    circuit = QuantumCircuit(gate.num_qubits + spare)
    circuit.id(range(gate.num_qubits))  # only the spare qubits may be taken for zeros
    circuit.append(gate, range(gate.num_qubits))
    basis = {"basis_gates": ["u", "cx", "id"], "equivalence_library": SessionEquivalenceLibrary}
    return HighLevelSynthesis(HLSConfig(**methods), **basis)(circuit)


def plugin_at(place: int) -> tuple[str, str]:
    manager = HighLevelSynthesisPluginManager()
    plugins = sorted((kind, method) for kind in manager.op_names() for method in manager.method_names(kind))
    return plugins[place % len(plugins)]


def backwards(width: int) -> Any:
    """The matrix that reverses the order of the qubits."""
    return np.eye(2**width)[[int(f"{index:0{width}b}"[::-1], 2) for index in range(2**width)]]


def fourier_matrix(width: int, swaps: bool) -> Any:
    matrix = np.fft.ifft(np.eye(2**width), norm="ortho")
    return matrix if swaps else backwards(width) @ matrix


def pair_matrix(width: int, pairs: Sequence[Sequence[int]]) -> Any:
    """The upper triangle, with a mark for each pair that is listed."""
    return np.array([[i < j and ([i, j] in pairs or [j, i] in pairs) for j in range(width)] for i in range(width)])


def parity_phases(width: int, parities: Sequence[int], angles: Sequence[Any]) -> Any:
    """Each parity is a mask of qubits, and an angle may be the name of a phase gate."""
    named = {"t": np.pi / 4, "tdg": -np.pi / 4, "s": np.pi / 2, "sdg": -np.pi / 2, "z": np.pi}
    terms = [(mask, named.get(angle, angle)) for mask, angle in zip(parities, angles)]
    totals = [sum(angle * (bin(mask & index).count("1") % 2) for mask, angle in terms) for index in range(2**width)]
    return np.diag(np.exp(1j * np.array(totals)))


def pair_signs(marks: Any) -> Any:
    bits = np.arange(2 ** len(marks))[:, None] >> np.arange(len(marks)) & 1
    return np.diag((-1.0) ** np.einsum("ki,ij,kj->k", bits, marks, bits))


def stabiliser_values(labels: Sequence[str], circuit: Any) -> list[Any]:
    state = Statevector(circuit).data
    return [int(label[0] + "1") * np.vdot(state, pauli_matrix(label[1:]) @ state) for label in labels]


def rotations_in_turn(width: int, rotations: Sequence[tuple[str, Sequence[int], float]]) -> Any:
    """Each is exp(-i angle P / 2), with the letters of P on the listed qubits."""
    matrix = np.eye(2**width, dtype=complex)
    for letters, qubits, angle in rotations:
        label = "".join(dict(zip(qubits, letters)).get(qubit, "I") for qubit in reversed(range(width)))
        matrix = evolution(pauli_matrix(label), float(angle) / 2) @ matrix
    return matrix


def product_formula(terms: Sequence[tuple[str, float]], time: float, order: int, reps: int = 1) -> Any:
    if reps > 1:
        return np.linalg.matrix_power(product_formula(terms, time / reps, order), reps)
    if order > 2:
        share = 1 / (4 - 4 ** (1 / (order - 1)))
        outer = product_formula(terms, 2 * share * time, order - 2, reps=2)
        return outer @ product_formula(terms, (1 - 4 * share) * time, order - 2) @ outer
    steps = [evolution(weight * pauli_matrix(label), time / order) for label, weight in terms]
    return functools.reduce(np.matmul, steps[::-1] if order == 1 else steps + steps[::-1])


def exact_evolution(terms: Sequence[tuple[str, float]], time: float) -> Any:
    return evolution(pauli_sum(terms), time)


def makhlin_invariants(matrix: Any) -> Any:
    magic = np.array([[1, 1j, 0, 0], [0, 0, 1j, 1], [0, 0, 1j, -1], [1, -1j, 0, 0]]) / np.sqrt(2)
    turned = magic.conj().T @ matrix @ magic
    square, scale = turned.T @ turned, np.linalg.det(matrix)
    first = np.trace(square) ** 2 / (16 * scale)
    return np.array([first.real, first.imag, ((np.trace(square) ** 2 - np.trace(square @ square)) / (4 * scale)).real])


def canonical_gate(a: float, b: float, c: float) -> Any:
    return evolution(a * pauli_matrix("XX") + b * pauli_matrix("YY") + c * pauli_matrix("ZZ"), -1)


def gate_fidelity(first: Any, second: Any) -> float:
    return float((len(first) + abs(np.vdot(first, second)) ** 2) / (len(first) * (len(first) + 1)))


def ansatz_matrix(width: int, network: Any, angles: Any) -> Any:
    from qiskit.synthesis.unitary.aqc import CNOTUnitCircuit

    circuit = CNOTUnitCircuit(width, network)
    circuit.build(angles)
    return Operator(circuit).data


def ansatz_misfit(width: int, network: Any, angles: Any, target: Any, direction: Any) -> list[float]:
    """Half the squared distance from the target, and its slope in this direction."""
    moved = (ansatz_matrix(width, network, angles + step * direction) for step in (0, 1e-5, -1e-5))
    here, ahead, behind = (np.linalg.norm(matrix - target) ** 2 / 2 for matrix in moved)
    return [here, (ahead - behind) / 2e-5]
