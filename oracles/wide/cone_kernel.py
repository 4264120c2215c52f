"""The compiled inner loop of light cones. A Pauli string is a row of words, with two bits for each wire."""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit

PER_WORD = 31
NEGLIGIBLE = 1e-10  # a coefficient


@njit(cache=True)
def _through(strings: Any, weights: Any, wires: Any, transfer: Any) -> tuple[Any, Any, float]:
    """The sum after one block, with equal strings merged in a hash table, and the sizes of what was left out."""
    size, words, bound, dropped = 1 << 2 * len(wires), strings.shape[1], 0, 0.0
    rows = np.zeros(len(weights), np.int64)
    for term in range(len(weights)):
        for wire in wires:
            rows[term] = rows[term] << 2 | strings[term, wire // PER_WORD] >> 2 * (wire % PER_WORD) & 3
        for column in range(size):
            bound += abs(weights[term] * transfer[rows[term] * size + column]) > NEGLIGIBLE
    slots = 4
    while slots < 2 * bound:
        slots *= 2
    table, count = np.zeros(slots, np.int64), 0
    merged, sums = np.empty((bound + 1, words), np.int64), np.zeros(bound + 1)
    for term in range(len(weights)):
        for column in range(size):
            weight = weights[term] * transfer[rows[term] * size + column]
            if not abs(weight) > NEGLIGIBLE:
                dropped += abs(weight)
                continue
            for word in range(words):
                merged[count, word] = strings[term, word]
            for slot in range(len(wires)):
                word, shift = wires[slot] // PER_WORD, 2 * (wires[slot] % PER_WORD)
                letter = column >> 2 * (len(wires) - 1 - slot) & 3
                merged[count, word] = merged[count, word] & ~(3 << shift) | letter << shift
            key = 0
            for word in range(words):
                key = (key ^ key >> 31 ^ merged[count, word]) * 0x2545F4914F6CDD1D
            key = (key ^ key >> 32) * 0x2545F4914F6CDD1D >> 32 & slots - 1
            while table[key]:
                is_same = True
                for word in range(words):
                    is_same &= merged[table[key] - 1, word] == merged[count, word]
                if is_same:
                    break
                key = key + 1 & slots - 1
            if not table[key]:
                count += 1
                table[key] = count
            sums[table[key] - 1] += weight
    kept = 0
    for term in range(count):
        if abs(sums[term]) > NEGLIGIBLE:
            for word in range(words):
                merged[kept, word] = merged[term, word]
            sums[kept] = sums[term]
            kept += 1
        else:
            dropped += abs(sums[term])
    return merged[:kept], sums[:kept], dropped


@njit(cache=True)
def pull_back(
    strings: Any, weights: Any, wires: Any, widths: Any, starts: Any, transfers: Any, most: int
) -> tuple[Any, Any, float, int]:
    """Carries a sum of strings from the end of the blocks to their start.

    Also returns a bound on the norm of what was left out, and the work done. The bound is infinite if the sum grows
    past `most` terms, or meets a block whose start is negative.
    """
    support, dropped, work = np.zeros(strings.shape[1], np.int64), 0.0, len(widths)
    is_stale = True
    for block in range(len(widths) - 1, -1, -1):
        if is_stale:
            for word in range(len(support)):
                support[word] = 0
                for term in range(len(weights)):
                    support[word] |= strings[term, word]
        is_stale = False
        for wire in wires[block, : widths[block]]:
            is_stale |= support[wire // PER_WORD] >> 2 * (wire % PER_WORD) & 3 != 0
        if is_stale:
            if starts[block] < 0 or len(weights) > most:
                return strings, weights, np.inf, work
            work += 500 + len(weights) * (40 << 2 * widths[block])
            strings, weights, lost = _through(
                strings, weights, wires[block, : widths[block]], transfers[starts[block] :]
            )
            dropped += lost
    return strings, weights, dropped, work
