"""Finds where a compiler has put the qubits, if it does not say. Reproducers carry a copy."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.host.adapter import Unreadable


def marginals_of(state: Any) -> list[Any]:
    rows = (np.moveaxis(state, axis, 0).reshape(2, -1) for axis in range(state.ndim))
    return [row @ row.conj().T for row in rows]


def likeliest_placement(
    unitary: Callable[..., Any], circuit: Any, qubits: Sequence[Any], compiled: Any, active: Sequence[Any]
) -> tuple[list[Any], list[Any]]:
    """Where the qubits start and end if the output is right; else where it comes closest on one random input."""
    count, random = len(qubits), np.random.default_rng(0)
    states = [state / np.linalg.norm(state) for state in random.normal(size=(count, 2, 2)) @ [1, 1j]]
    given = functools.reduce(np.multiply.outer, states)
    expected = (unitary(circuit, qubits) @ given.ravel()).reshape(given.shape)
    wanted = marginals_of(expected)
    untouched = sum(np.allclose(old, new, atol=1e-3) for old, new in zip(marginals_of(given), wanted))
    spare = [qubit for qubit in qubits if qubit not in active][: max(untouched, count - len(active))]
    wires = [*active, *spare]
    if len(wires) > 7:
        raise Unreadable("an output with too many wires to try every placement")
    matrix, best = unitary(compiled, wires), (-1.0, [0], [0])
    for starts in itertools.permutations(range(len(wires)), count):
        placed = [states[starts.index(wire)] if wire in starts else np.array([1, 0]) for wire in range(len(wires))]
        actual = (matrix @ functools.reduce(np.multiply.outer, placed).ravel()).reshape([2] * len(wires))
        found, ends = np.array(marginals_of(actual)), list[int]()
        for marginal in wanted:
            ends.append(next(int(wire) for wire in abs(found - marginal).sum((1, 2)).argsort() if wire not in ends))
        logical = np.moveaxis(actual, ends, range(count)).reshape(2**count, -1)[:, 0]
        best = max(best, (abs(np.vdot(expected, logical)), list(starts), ends))
        if best[0] > 1 - 1e-9:
            break
    return [wires[wire] for wire in best[1]], [wires[wire] for wire in best[2]]
