"""Noise channels as lists of Kraus matrices, by the formulas of Aer's documentation."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.laws.hosted.meanings import after_channel, pauli_matrix
from qfuzz.targets.qiskit.hosted.meanings.matrices import Placed, on_qubits, products


def mixture(parts: Sequence[tuple[Any, float]]) -> list[Any]:
    return [np.sqrt(chance) * np.array(matrix) for matrix, chance in parts]


def depolarised(strength: float, width: int) -> list[Any]:
    paulis = [(pauli_matrix("".join(one)), strength / 4**width) for one in itertools.product("IXYZ", repeat=width)]
    return mixture([(np.eye(2**width), 1 - strength), *paulis])


def sometimes_reset(to_zero: float, to_one: float) -> list[Any]:
    jumps = zip(np.eye(4).reshape(4, 2, 2), (to_zero, to_zero, to_one, to_one))
    return mixture([(np.eye(2), max(0, 1 - to_zero - to_one)), *jumps])


def damped(amplitude: float, phase: float, excited: float) -> list[Any]:
    kept = np.sqrt(max(0, 1 - amplitude - phase))
    falling = np.array([np.diag([1, kept]), [[0, np.sqrt(amplitude)], [0, 0]], np.diag([0, np.sqrt(phase)])])
    return mixture([(one, 1 - excited) for one in falling] + [(one[::-1, ::-1], excited) for one in falling])


def relaxed(t1: float, t2: float, time: float, excited: float) -> list[Any]:
    return damped(1 - np.exp(-time / t1), max(0, np.exp(-time / t1) - np.exp(-2 * time / t2)), excited)


def lindblad(generators: Sequence[str], rates: Sequence[float]) -> list[Any]:
    kraus = [one := np.eye(2 ** len(generators[0]))]
    for label, rate in zip(generators, rates):
        flip = (1 - np.exp(-2 * rate)) / 2
        kraus = products(mixture([(one, 1 - flip), (pauli_matrix(label), flip)]), kraus)
    return kraus


def noisy_state(width: int, gates: Placed, errors: Mapping[Any, Sequence[Any]]) -> Any:
    """`errors` follow the gates, by (name, *qubits), or else by name."""
    density = np.diag(np.eye(2**width)[0])
    for gate, qubits in gates:
        error = errors.get((gate.name, *qubits), errors.get(gate.name, [np.eye(2 ** len(qubits))]))
        density = after_channel([on_qubits(one @ gate.to_matrix(), qubits, width) for one in error], density)
    return density


def shares_of(counts: Mapping[str, int], width: int) -> Any:
    return np.array([counts.get(f"{number:0{width}b}", 0) for number in range(2**width)]) / sum(counts.values())
