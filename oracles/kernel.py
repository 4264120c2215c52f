"""The compiled inner loops. Wire `w` is bit `w` of an amplitude's index; inputs and branches lie in the higher bits.

Import this where it is called, so that a process that simulates nothing does not load numba.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numba import njit

from qfuzz.oracles.limits import NEGLIGIBLE_WEIGHT


@njit(cache=True)
def _weight(amplitude: complex) -> float:
    """Numba is slow to compile `**`."""
    return amplitude.real * amplitude.real + amplitude.imag * amplitude.imag


@njit(cache=True, fastmath=True)
def _apply_one(state: Any, matrix: Any, wire: int, mask: int, value: int) -> None:
    a, b, c, d = matrix[0], matrix[1], matrix[2], matrix[3]
    bit = 1 << wire
    diagonal = b == 0 and c == 0
    for pair in range(state.size >> 1):
        low = ((pair >> wire) << (wire + 1)) | (pair & (bit - 1))
        if low & mask == value:
            x, y = state[low], state[low | bit]
            if diagonal:
                state[low], state[low | bit] = a * x, d * y
            else:
                state[low], state[low | bit] = a * x + b * y, c * x + d * y


@njit(cache=True, fastmath=True)
def _apply_many(state: Any, matrix: Any, wires: Any, mask: int, value: int) -> None:
    size = 1 << len(wires)
    offsets = np.zeros(size, np.int64)
    for position in range(len(wires)):
        mask |= 1 << wires[position]
        for index in range(size):
            offsets[index] |= (index >> (len(wires) - 1 - position) & 1) << wires[position]
    before = np.empty(size, np.complex128)
    for base in range(state.size):
        if base & mask == value:
            for index in range(size):
                before[index] = state[base | offsets[index]]
            for row in range(size):
                total = 0j
                for column in range(size):
                    total += matrix[row * size + column] * before[column]
                state[base | offsets[row]] = total


@njit(cache=True)
def run_tape(state: Any, codes: Any, matrices: Any) -> None:
    """Each gate's codes are its number of wires, its control mask and value, and its wires."""
    code = entry = 0
    while code < len(codes):
        count, mask, value = codes[code], codes[code + 1], codes[code + 2]
        matrix = matrices[entry : entry + (1 << 2 * count)]
        if count == 1:
            _apply_one(state, matrix, codes[code + 3], mask, value)
        else:
            _apply_many(state, matrix, codes[code + 3 : code + 3 + count], mask, value)
        code += 3 + count
        entry += len(matrix)


@njit(cache=True)
def split(states: Any, wire: int, reset: bool) -> tuple[Any, Any]:
    """The branches after measuring a wire, and for each `2 * parent + outcome`."""
    bit = 1 << wire
    result = np.zeros((2 * len(states), states.shape[1]), np.complex128)
    origins = np.empty(2 * len(states), np.int64)
    count = 0
    for origin in range(2 * len(states)):
        wanted, weight = bit * (origin & 1), 0.0
        for index in range(states.shape[1]):
            if index & bit == wanted:
                weight += _weight(states[origin >> 1, index])
        if weight > NEGLIGIBLE_WEIGHT:
            for index in range(states.shape[1]):
                if index & bit == wanted:
                    result[count, index ^ wanted if reset else index] = states[origin >> 1, index]
            origins[count] = origin
            count += 1
    return result[:count], origins[:count]


@njit(cache=True)
def _add_to_basis(basis: Any, rank: int, vector: Any, coordinates: Any) -> int:
    for _ in range(2):  # the second sweep removes what rounding left of the first
        for row in range(rank):
            overlap = 0j
            for index in range(len(vector)):
                overlap += basis[row, index].conjugate() * vector[index]
            coordinates[row] += overlap
            for index in range(len(vector)):
                vector[index] -= overlap * basis[row, index]
    weight = 0.0
    for index in range(len(vector)):
        weight += _weight(vector[index])
    if weight < 1e-27 or rank == len(basis):
        return rank
    coordinates[rank] = math.sqrt(weight)
    for index in range(len(vector)):
        basis[rank, index] = vector[index] / math.sqrt(weight)
    return rank + 1


@njit(cache=True)
def mixture_distance(states: Any, members: Any, ends: Any, first_count: int, measured: int) -> float:
    """Sums, over records, the Frobenius distance between the two sides' unnormalised density matrices.

    `members` lists rows of `states` record by record, up to each of `ends`; rows below `first_count` are the first
    side's. Each value of the wires in the mask `measured` is a further record. The matrices are formed in an
    orthonormal basis of the branches, so they stay small, and nothing is squared before it is subtracted.
    """
    rest = np.empty(states.shape[1], np.int64)
    length = 0
    for index in range(states.shape[1]):
        if index & measured == 0:
            rest[length] = index
            length += 1
    total, start = 0.0, 0
    vector = np.empty(length, np.complex128)
    for end in ends:
        size = min(end - start, length)
        basis = np.empty((size, length), np.complex128)
        difference = np.empty((size, size), np.complex128)
        coordinates = np.empty(size, np.complex128)
        outcome = measured
        while True:
            difference[:] = 0
            rank = np.int64(0)  # a literal would have `_add_to_basis` compiled twice
            for member in members[start:end]:
                for index in range(length):
                    vector[index] = states[member, rest[index] | outcome]
                coordinates[:] = 0
                rank = _add_to_basis(basis, rank, vector, coordinates)
                sign = 1.0 if member < first_count else -1.0
                for row in range(rank):
                    for column in range(rank):
                        difference[row, column] += sign * coordinates[row] * coordinates[column].conjugate()
            weight = 0.0
            for row in range(rank):
                for column in range(rank):
                    weight += _weight(difference[row, column])
            total += math.sqrt(weight / 2)
            if outcome == 0:
                break
            outcome = (outcome - 1) & measured
        start = end
    return total
