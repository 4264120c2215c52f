"""The documented matrices of library objects, and the ways to ask an object for its own."""

from __future__ import annotations

import bisect
import itertools
import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from qiskit.quantum_info import Operator

from qfuzz.targets.laws.hosted.meanings import dagger, evolution, pauli_matrix
from qfuzz.targets.qiskit.hosted.meanings.matrices import (
    circuit_of,
    controlled,
    hadamards,
    on_qubits,
    product_of,
    rotation,
)


def operator_of(operation: Any) -> Any:
    return Operator(operation).data


def definition_of(operation: Any) -> Any:
    definition = getattr(operation, "definition", None)
    return Operator(operation if definition is None else definition).data


def decomposition_of(operation: Any) -> Any:
    width = operation.num_qubits
    return Operator(circuit_of(width, [(operation, range(width))]).decompose(reps=3)).data


def own_copy(value: Any) -> Any:
    return value.copy()


def unpickled(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def reassigned(blueprint: Any, **attributes: Any) -> Any:
    """Built once, and then told to be another circuit."""
    len(blueprint.data)
    for name, value in attributes.items():
        blueprint.__setattr__(name, value)
    return blueprint


def measured_observable(circuit: Any) -> Any:
    """The one that reads -1 where the circuit's only measurement gives 1, if the circuit undoes its change of basis."""
    placed = [(item.operation, [circuit.find_bit(one).index for one in item.qubits]) for item in circuit.data]
    return product_of(
        circuit.num_qubits, [(pauli_matrix("Z") if op.name == "measure" else op, on) for op, on in placed]
    )


def multiplexed(matrices: Sequence[Any], target_first: bool = True) -> Any:
    picks = [np.diag(row) for row in np.eye(len(matrices))]
    return sum(np.kron(pick, one) if target_first else np.kron(one, pick) for pick, one in zip(picks, matrices))


def rotated_by(axis: str, width: int, angle: Callable[[int], float]) -> Any:
    """The last qubit turns by a function of the number in those before it."""
    return multiplexed([rotation(axis, angle(number)) for number in range(2**width)], target_first=False)


def piece_at(number: float, starts: Sequence[float], pieces: Sequence[Sequence[float]], shifted: bool) -> float:
    """Of a piecewise polynomial, which is 0 before its first piece. A `shifted` piece counts from its own start."""
    at = bisect.bisect_right(starts, number) - 1
    return 0.0 if at < 0 else float(np.polyval(pieces[at][::-1], number - starts[at] * shifted))


def fourier(width: int) -> Any:
    return np.fft.ifft(np.eye(2**width), norm="ortho")


def form_phases(matrix: Any, unit: float) -> Any:
    """Each basis state x gets the phase of `unit` times xᵀ M x."""
    rows = np.array(list(itertools.product((0, 1), repeat=len(matrix))))[:, ::-1]
    return np.diag(np.exp(1j * unit * np.einsum("xi,ij,xj->x", rows, matrix, rows)))


def symmetric(numbers: Sequence[float], size: int, diagonal: bool = True) -> Any:
    upper = np.triu(np.reshape(numbers, (size, size)), 0 if diagonal else 1)
    return upper + np.triu(upper, 1).T


def invertible(additions: Sequence[Sequence[int]], size: int) -> Any:
    """The binary matrix of these CX gates."""
    matrix = np.eye(size, dtype=int)
    for control, target in additions:
        matrix[target] ^= matrix[control]
    return matrix


def estimating_phase(count: int, matrix: Any) -> Any:
    """The estimate ends on the first `count` qubits with its most significant bit first."""
    width = count + len(matrix).bit_length() - 1
    powers = [controlled(np.linalg.matrix_power(matrix, 2**at), 1, 1) for at in range(count)]
    gates = [(power, [at, *range(count, width)]) for at, power in enumerate(powers)]
    return product_of(width, [(hadamards(count), range(count)), *gates, (dagger(fourier(count)), range(count))])


def reflected(oracle: Any, preparation: Any, qubits: Sequence[int]) -> Any:
    about_zero = np.diag([1] + [-1] * (2 ** len(qubits) - 1))
    return preparation @ on_qubits(about_zero, qubits, len(oracle).bit_length() - 1) @ dagger(preparation) @ oracle


def some_angles(seed: int) -> Iterator[float]:
    return iter(np.random.RandomState(seed).uniform(-3, 3, 200).round(2).tolist())


def with_angles(circuit: Any, seed: int) -> Any:
    return circuit.assign_parameters(list(itertools.islice(some_angles(seed), circuit.num_parameters)))


def entangled_pairs(strategy: str, width: int, layer: int) -> list[Any]:
    line = [(qubit, qubit + 1) for qubit in range(width - 1)]
    ring = [(width - 1, 0)] * (width > 2) + line
    shifted = [ring[(at - layer) % len(ring)][:: -1 if layer % 2 else 1] for at in range(len(ring))]
    full = list(itertools.combinations(range(width), 2))
    maps = {"linear": line, "reverse_linear": line[::-1], "pairwise": line[::2] + line[1::2], "full": full}
    return shifted if strategy == "sca" else ring if strategy == "circular" else maps[strategy]


def layered(width: int, axes: str, entangler: Any, strategy: str, reps: int, skip_final: bool, seed: int) -> Any:
    """Rotations and entangling gates in turn. `entangler` makes a matrix from the angles that are left."""
    angles, gates = some_angles(seed), []
    for layer in range(reps + (not skip_final)):
        gates += [(rotation(axis, next(angles)), [qubit]) for axis in axes for qubit in range(width)]
        gates += [(entangler(angles), pair) for pair in entangled_pairs(strategy, width, layer) if layer < reps]
    return product_of(width, gates)


def feature_encoding(width: int, paulis: Sequence[str], strategy: str, reps: int, alpha: float, seed: int) -> Any:
    """Up to global phase."""
    data, gates = list(itertools.islice(some_angles(seed), width)), []
    for layer in range(reps):
        gates.append((hadamards(width), list(range(width))))
        for label in paulis:
            for qubits in entangled_pairs(strategy, width, layer) if len(label) > 1 else zip(range(width)):
                angle = np.prod([np.pi - data[one] for one in qubits]) if len(qubits) > 1 else data[qubits[0]]
                gates.append((rotation(label, alpha * float(angle)), list(qubits)))
    return product_of(width, gates)


def evolved_in_turn(labels: Sequence[str], times: Iterator[float]) -> Any:
    width = len(labels[0])
    return product_of(width, [(evolution(pauli_matrix(label), next(times)), range(width)) for label in labels])


def alternating(cost: Any, mixer: Any, reps: int, seed: int) -> Any:
    """The mixer's times come first among the parameters."""
    times, width = list(itertools.islice(some_angles(seed), 2 * reps)), len(cost).bit_length() - 1
    matrix = hadamards(width)
    for mixing, costing in zip(times[:reps], times[reps:]):
        matrix = evolution(mixer, mixing) @ evolution(cost, costing) @ matrix
    return matrix
