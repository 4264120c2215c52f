"""What TKET's gates, boxes and counts mean, in plain NumPy. Angles are in half-turns.

A command is `(name, qubits, bits written, bits read)`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.laws.hosted.matrices import in_turn, tensor
from qfuzz.targets.laws.hosted.meanings import dagger, evolution, pauli_matrix


def rotations(*gadgets: Any) -> Any:
    """Pairs of a Pauli string and an angle, in the order in which they act."""
    return in_turn((evolution(pauli_matrix(p), t * np.pi / 2) for p, t in gadgets), 2 ** len(gadgets[0][0]))


def about_axes(matrix: Any, *angles: float) -> Any:
    """The gate, with the X axis of each qubit turned about Z."""
    frame = tensor(*(rotations(("Z", angle)) for angle in angles))
    return frame @ matrix @ dagger(frame)


def u3(theta: float, phi: float, lam: float) -> Any:
    return 1j ** (phi + lam) * rotations(("Z", lam), ("Y", theta), ("Z", phi))


def blocks(matrices: Sequence[Any]) -> Any:
    return sum(np.kron(np.diag(row), matrix) for row, matrix in zip(np.eye(len(matrices)), matrices))


def truth_rows(width: int) -> list[tuple[bool, ...]]:
    return list(itertools.product([False, True], repeat=width))


def longest_path(commands: Iterable[Any], counts: Callable[[Any], Any]) -> int:
    """Commands that only read the same bit need not wait for each other."""
    ends: list[Any] = []
    for command in commands:
        _, qubits, written, read = command
        earlier = [
            end
            for (_, others, wrote, looked), end in ends
            if set(qubits) & set(others) or set(written) & {*wrote, *looked} or set(read) & set(wrote)
        ]
        ends.append((command, max(earlier, default=0) + bool(counts(command))))
    return max((end for _, end in ends), default=0)


def final_measurements(commands: Sequence[Any]) -> dict[int, int]:
    """From qubit to bit, where nothing acts on either afterwards."""
    commands = [command for command in commands if command[0] != "Barrier"]
    return {
        qubits[0]: written[0]
        for index, (_, qubits, written, _) in enumerate(commands)
        if written and not any(qubits[0] in later[1] or written[0] in later[2] for later in commands[index + 1 :])
    }


def with_bits(value: int, new: int, width: int, start: int = 0) -> int:
    mask = (1 << width) - 1 << start
    return value & ~mask | new << start & mask
