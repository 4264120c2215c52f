"""The compiled inner loops of peeling. Only wide programs import this module.

A matrix on k wires is a flat array, row by row, with its first wire most significant. So that wire is bit 2k - 1 of an
index as an output, and bit k - 1 as an input.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numba import njit

EXACT = 1e-11  # an error that only rounding explains
FAR = 0.1  # an error that is not worth measuring well


class Cursor(NamedTuple):
    """Blocks, with the next one on each of their wires in `links`, and the first that is left on each wire in `front`.

    In both, the number of blocks stands for none.
    """

    wires: np.ndarray
    widths: np.ndarray
    starts: np.ndarray
    entries: np.ndarray
    links: np.ndarray
    front: np.ndarray


class Singles(NamedTuple):
    """The wires that are in no group: output wire `w` holds source wire `source_of[w]`, after the matrix `turns[w]`.

    Both maps give -1 for the other wires. The matrix of a `spare` source wire has its first column only.
    """

    source_of: np.ndarray
    output_of: np.ndarray
    turns: np.ndarray
    spare: np.ndarray


class Segments(NamedTuple):
    """Stretches of wire near a front. Each follows the first `depths[s]` of the blocks `pasts[wires[s]]`.

    Those blocks reach the first `widths[s]` of the wires `reached[wires[s]]`.
    """

    wires: np.ndarray
    depths: np.ndarray
    widths: np.ndarray
    prints: np.ndarray
    pasts: np.ndarray
    reached: np.ndarray


# A signature keeps numba from compiling a function once more for each constant that it is called with.
@njit("void(c16[::1], c16[::1], i8, i8[::1], i8, b1)", cache=True)
def apply(state: Any, entries: Any, start: int, bits: Any, width: int, conjugate: bool) -> None:
    """Applies the matrix at `start` to the first `width` of these bits of the index."""
    size, mask = 1 << width, 0
    offsets, before = np.zeros(size, np.int64), np.empty(size, np.complex128)
    for slot in range(width):
        mask |= 1 << bits[slot]
        for index in range(size):
            offsets[index] |= (index >> (width - 1 - slot) & 1) << bits[slot]
    base = 0
    while base < len(state):
        for index in range(size):
            before[index] = state[base | offsets[index]].conjugate() if conjugate else state[base | offsets[index]]
        for row in range(size):
            total = 0j
            for column in range(size):
                total += entries[start + row * size + column] * before[column]
            state[base | offsets[row]] = total.conjugate() if conjugate else total
        base = ((base | mask) + 1) & ~mask


@njit(cache=True)
def _weight(value: complex) -> float:
    return value.real * value.real + value.imag * value.imag


@njit(cache=True)
def _multiply(into: Any, left: Any, right: Any) -> None:
    a, b = left[0] * right[0] + left[1] * right[2], left[0] * right[1] + left[1] * right[3]
    c, d = left[2] * right[0] + left[3] * right[2], left[2] * right[1] + left[3] * right[3]
    into[0], into[1], into[2], into[3] = a, b, c, d


@njit(cache=True)
def polish(turn: Any, spare: bool) -> float:
    """Makes a 2×2 matrix the nearest unitary, or unit column. Returns how far it moved."""
    a, b, c, d = turn[0], turn[1], turn[2], turn[3]
    if spare:
        turn[1] = turn[3] = 0
    else:
        determinant = a * d - b * c
        phase = determinant / abs(determinant) if abs(determinant) > 1e-100 else 1 + 0j
        turn[0], turn[1] = a + phase * d.conjugate(), b - phase * c.conjugate()
        turn[2], turn[3] = c - phase * b.conjugate(), d + phase * a.conjugate()
    norm = np.sqrt(_weight(turn[0]) + _weight(turn[2]))
    if not norm > 1e-100:
        return 2.0
    for index in range(4):
        turn[index] *= 1 / norm
    return np.sqrt(_weight(turn[0] - a) + _weight(turn[1] - b) + _weight(turn[2] - c) + _weight(turn[3] - d))


@njit(cache=True)
def _norm_bound(matrix: Any, size: int) -> float:
    """On the spectral norm, by the largest row sum of M†M."""
    largest = 0.0
    for row in range(size):
        total = 0.0
        for column in range(size):
            entry = 0j
            for inner in range(size):
                entry += matrix[inner * size + row].conjugate() * matrix[inner * size + column]
            total += abs(entry)
        largest = max(largest, total)
    return np.sqrt(largest)


@njit("f8(c16[::1], i8, i8, i8, i8, b1, c16[::1], c16[::1])", cache=True)
def _factor(matrix: Any, width: int, out: int, into: int, pivot: int, spare: bool, turn: Any, rest: Any) -> float:
    """Writes the matrix as `turn`, from input `into` to output `out`, beside `rest`. Returns a bound on the error."""
    row, column = 1 << (2 * width - 1 - out), 1 << (width - 1 - into)
    mask, offsets = row | column, (0, column, row, row | column)
    weight = 0.0
    for index in range(4):
        turn[index] = matrix[pivot & ~mask | offsets[index]]
        weight += _weight(turn[index])
    share = 1.0 if spare else 0.5
    for index in range(4):
        turn[index] *= 1 / np.sqrt(weight * share)
    if polish(turn, spare) > FAR:
        return np.inf
    gap, better, error = np.empty(len(matrix), np.complex128), np.zeros(4, np.complex128), 0.0
    for attempt in range(2):
        base, weight = 0, 0.0
        for place in range(len(rest)):
            total = 0j
            for index in range(4):
                total += turn[index].conjugate() * matrix[base | offsets[index]] * share
            rest[place] = total
            for index in range(4):
                gap[base | offsets[index]] = matrix[base | offsets[index]] - turn[index] * total
                weight += _weight(gap[base | offsets[index]])
                better[index] += matrix[base | offsets[index]] * total.conjugate()
            if weight > FAR * FAR:
                return np.inf
            base = ((base | mask) + 1) & ~mask
        error = np.sqrt(weight)
        if error <= EXACT:
            return error
        if attempt == 0:
            polish(better, spare)
            for index in range(4):
                turn[index] = better[index]
    return min(error, _norm_bound(gap, 1 << width)) if width <= 5 else error


@njit("Tuple((f8, i8, i8))(c16[::1], i8, b1[::1], c16[::1], c16[::1])", cache=True)
def split(matrix: Any, width: int, spare: Any, turn: Any, rest: Any) -> tuple[float, int, int]:
    """Factors out the wire that does so best. Returns the error, and the wire's place as an output and an input."""
    pivot = 0
    for index in range(len(matrix)):
        if _weight(matrix[index]) > _weight(matrix[pivot]):
            pivot = index
    least, best_out, best_into = np.inf, 0, 0
    for out in range(width):
        for into in range(width):
            error = _factor(matrix, width, out, into, pivot, spare[into], turn, rest)
            if error <= EXACT:
                return error, out, into
            if error < least:
                least, best_out, best_into = error, out, into
    if least < np.inf:
        _factor(matrix, width, best_out, best_into, pivot, spare[best_into], turn, rest)
    return least, best_out, best_into


@njit("f8(c16[::1], i8, i8)", cache=True)
def _purity(matrix: Any, first: int, second: int) -> float:
    """16 if the matrix is a product in which the first input goes to the output bit `first`, and less otherwise."""
    own, other, total = (0, 2, first, first | 2), (0, 1, second, second | 1), 0.0
    for row in range(4):
        for column in range(4):
            entry = 0j
            for inner in range(4):
                entry += matrix[own[row] | other[inner]] * matrix[own[column] | other[inner]].conjugate()
            total += _weight(entry)
    return total


@njit(cache=True)
def _close(block: int, wires: Any, widths: Any, matrices: Any, below: Any, lanes: Any, waiting: Any) -> float:
    """Takes a swap out of an open block if that leaves less, and removes the block if it then entangles nothing."""
    if block < 0 or below[block, 2] == 0:
        return 0.0
    below[block, 2] = 0
    logical, physical, top = lanes[0], lanes[1], lanes[2]
    matrix, first, second = matrices[block], wires[block, 0], wires[block, 1]
    straight, crossed = _purity(matrix, 8, 4), _purity(matrix, 4, 8)
    if crossed > straight + 1e-9:
        for column in range(4):
            matrix[4 + column], matrix[8 + column] = matrix[8 + column], matrix[4 + column]
        physical[first], physical[second] = physical[second], physical[first]
        logical[physical[first]], logical[physical[second]] = first, second
    if max(straight, crossed) < 16 - 1e-9:
        return 0.0
    turn, rest = np.empty(4, np.complex128), np.empty(4, np.complex128)
    error, out, into = split(matrix, 2, np.zeros(2, np.bool_), turn, rest)
    if error > EXACT or out != 0 or into != 0:
        return 0.0
    _multiply(waiting[physical[first]], waiting[physical[first]], turn)
    _multiply(waiting[physical[second]], waiting[physical[second]], rest)
    top[first], top[second], widths[block] = below[block, 0], below[block, 1], 0
    return error


@njit(cache=True)
def fuse(given: Cursor, wires: Any, widths: Any, matrices: Any, sources: Any, ends: Any) -> tuple[int, float, complex]:
    """Fuses gates into two-qubit blocks, and undoes swaps. Returns the number of rows written, the error and a phase.

    A row of width 0 is void. Row `r` began with the given block `sources[r]`, and wider blocks and marks stay as they
    are. `ends[w]` becomes the wire that holds what the given blocks leave on `w`.
    """
    count, rows, error, phase = len(ends), 0, 0.0, 1 + 0j
    lanes, below = np.empty((3, count), np.int64), np.zeros((len(widths), 3), np.int64)  # two blocks, and whether open
    logical, top = lanes[0], lanes[2]
    waiting, bits = np.zeros((count, 4), np.complex128), np.empty(2, np.int64)
    for wire in range(count):
        lanes[0, wire], lanes[1, wire], top[wire], waiting[wire, 0], waiting[wire, 3] = wire, wire, -1, 1, 1
    for block in range(len(given.widths) + 1):
        is_end = block == len(given.widths)
        width, start = (count, -1) if is_end else (given.widths[block], given.starts[block])
        if width == 1 and start >= 0:
            turn = waiting[given.wires[block, 0]]
            _multiply(turn, given.entries[start : start + 4], turn)
            continue
        is_pair = width == 2 and not is_end
        if not is_pair or top[logical[given.wires[block, 0]]] != top[logical[given.wires[block, 1]]]:
            for slot in range(width):
                wire = slot if is_end else given.wires[block, slot]
                error += _close(top[logical[wire]], wires, widths, matrices, below, lanes, waiting)
        if is_pair:
            first, second = logical[given.wires[block, 0]], logical[given.wires[block, 1]]
            row = top[first]
            if row < 0 or row != top[second] or widths[row] != 2:
                row, rows = rows, rows + 1
                wires[row, 0], wires[row, 1], widths[row], sources[row] = first, second, 2, block
                below[row, 0], below[row, 1], top[first], top[second] = top[first], top[second], row, row
                matrices[row, 0] = matrices[row, 5] = matrices[row, 10] = matrices[row, 15] = 1
            below[row, 2] = 1
            bits[0], bits[1] = (3, 2) if wires[row, 0] == first else (2, 3)
            for slot in range(2):
                turn = waiting[given.wires[block, slot]]
                apply(matrices[row], turn, 0, bits[slot:], 1, False)
                turn[0], turn[1], turn[2], turn[3] = 1, 0, 0, 1
            apply(matrices[row], given.entries, start, bits, 2, False)
            continue
        for slot in range(width):
            wire = slot if is_end else given.wires[block, slot]
            turn = waiting[wire]
            gap = abs(turn[1]) + abs(turn[2]) + abs(turn[3] - turn[0])
            if gap <= EXACT:
                error, phase = error + gap, phase * turn[0]
            else:
                wires[rows, 0], widths[rows], sources[rows], top[logical[wire]] = logical[wire], 1, -1, rows
                for index in range(4):
                    matrices[rows, index] = turn[index]
                rows += 1
            turn[0], turn[1], turn[2], turn[3] = 1, 0, 0, 1
        if not is_end:
            for slot in range(width):
                wires[rows, slot] = logical[given.wires[block, slot]]
                top[wires[rows, slot]] = rows
            widths[rows], sources[rows] = width, block
            rows += 1
    for wire in range(count):
        ends[wire] = logical[wire]
    return rows, error, phase


@njit(cache=True)
def link(cursor: Cursor) -> None:
    """Fills in `links` and `front`, which starts out empty."""
    for block in range(len(cursor.widths) - 1, -1, -1):
        for slot in range(cursor.widths[block]):
            wire = cursor.wires[block, slot]
            cursor.links[block, slot], cursor.front[wire] = cursor.front[wire], block


@njit(cache=True)
def consume(cursor: Cursor, block: int, matrix: Any, bit_of: Any, conjugate: bool) -> None:
    """Multiplies a block into the matrix, in whose index wire `w` is bit `bit_of[w]`, and moves the front past it."""
    bits = np.empty(cursor.widths[block], np.int64)
    for slot in range(len(bits)):
        bits[slot] = bit_of[cursor.wires[block, slot]]
        cursor.front[cursor.wires[block, slot]] = cursor.links[block, slot]
    apply(matrix, cursor.entries, cursor.starts[block], bits, len(bits), conjugate)


@njit(cache=True)
def _ready_partner(cursor: Cursor, wire: int, turn: Any, bit_of: Any, is_source: bool, match: Any) -> int:
    """Takes one-qubit blocks into `turn`. If a two-qubit block on single wires is then due, returns its other wire."""
    bit_of[wire] = 0 if is_source else 1
    while cursor.front[wire] < len(cursor.widths) and cursor.starts[cursor.front[wire]] >= 0:
        block = cursor.front[wire]
        if cursor.widths[block] == 1:
            consume(cursor, block, turn, bit_of, is_source)
            continue
        other = cursor.wires[block, 0] + cursor.wires[block, 1] - wire
        return other if cursor.widths[block] == 2 and cursor.front[other] == block and match[other] >= 0 else -1
    return -1


@njit(cache=True)
def advance(source: Cursor, output: Cursor, singles: Singles, limit: float) -> float:
    """Consumes two-qubit blocks while the relation stays a product, the least error first. Returns the summed error."""
    source_of, output_of, turns, spare = singles
    count, total = len(source_of), 0.0
    costs, bit_of = np.zeros(count), np.zeros(count, np.int64)
    stack, height = np.empty(2 * count + 2, np.int64), count  # wires to look at, which have a cost of 0
    for wire in range(count):
        stack[wire] = wire
    matrix, trial, best = np.empty(16, np.complex128), np.empty((2, 4), np.complex128), np.empty((2, 4), np.complex128)
    bits, spares = np.empty(2, np.int64), np.empty(2, np.bool_)
    while count:
        if height:
            height -= 1
            wire, allowed = stack[height], EXACT
        else:
            wire = 0
            for other in range(count):
                wire = other if costs[other] < costs[wire] else wire
            allowed = costs[wire]
            if not allowed <= limit:
                break
        costs[wire], own = np.inf, source_of[wire]
        if own < 0:
            continue
        by_output = _ready_partner(output, wire, turns[wire], bit_of, False, source_of)
        by_source = _ready_partner(source, own, turns[wire], bit_of, True, output_of)
        by_source = output_of[by_source] if by_source >= 0 else -1
        chosen = best_out = best_into = 0
        for move in range(3, 0, -1):  # bit 0 takes the output's block, and bit 1 the source's
            other = by_output if move & 1 else by_source
            if other < 0 or (move == 3 and by_source != other) or costs[wire] <= EXACT:
                continue
            for index in range(16):
                matrix[index] = turns[wire, index >> 2 & 2 | index >> 1 & 1] * turns[other, index >> 1 & 2 | index & 1]
            for side in range(2):
                if move >> side & 1:
                    cursor, first = (source, own) if side else (output, wire)
                    block, low = cursor.front[first], 2 - 2 * side
                    bits[0], bits[1] = (low + 1, low) if cursor.wires[block, 0] == first else (low, low + 1)
                    apply(matrix, cursor.entries, cursor.starts[block], bits, 2, side == 1)
            spares[0], spares[1] = spare[own], spare[source_of[other]]
            error, out, into = split(matrix, 2, spares, trial[0], trial[1])
            if error < np.inf:
                error += polish(trial[1], spares[1 - into])
            if error < costs[wire]:
                costs[wire], chosen, best_out, best_into = error, move, out, into
                trial, best = best, trial
        if not costs[wire] <= allowed:
            continue
        total += costs[wire]
        outputs = (wire, by_output if chosen & 1 else by_source)
        inputs = (own, source_of[outputs[1]])
        for side in range(2):
            if chosen >> side & 1:
                cursor = source if side else output
                block = cursor.front[own if side else wire]
                for slot in range(2):
                    cursor.front[cursor.wires[block, slot]] = cursor.links[block, slot]
        for part in range(2):
            wire, own = outputs[best_out ^ part], inputs[best_into ^ part]
            source_of[wire], output_of[own] = own, wire
            for index in range(4):
                turns[wire, index] = best[part, index]
            if costs[wire] != 0 or wire == outputs[0]:
                costs[wire], stack[height] = 0, wire
                height += 1
    return total


@njit(cache=True)
def _fingerprint(state: Any, size: int, bit: int, into: Any) -> None:
    """The inner products of a wire's two Bloch vectors, which no one-qubit gate changes."""
    heights, turns = np.zeros(2), np.zeros(2, np.complex128)
    for index in range(size):
        if not index >> bit & 1:
            heights[index & 1] += _weight(state[index]) - _weight(state[index | 1 << bit])
            turns[index & 1] += 2 * state[index] * state[index | 1 << bit].conjugate()
    into[0] = heights[0] * heights[1] + (turns[0] * turns[1].conjugate()).real
    into[1], into[2] = heights[0] ** 2 + _weight(turns[0]), heights[1] ** 2 + _weight(turns[1])


@njit(cache=True)
def survey(cursor: Cursor, members: Any, firsts: Any, states: Any, found: Segments) -> tuple[int, int]:
    """Fills `found` with the segments whose past fits its arrays, and returns their number and the work done.

    Wire `w` starts in a group with `members[w]`, whose two test states are interleaved in `states` from `firsts[w]`.
    """
    count, deepest, widest = len(cursor.front), found.pasts.shape[1], found.reached.shape[1]
    bit_of, stack = np.zeros(count, np.int64), np.empty(deepest + 1, np.int64)
    state, begun = np.empty(2 << widest, np.complex128), np.empty(count, np.int64)
    rows = work = 0
    for wire in range(count):
        state[0] = state[1] = 1
        depth = width = height = 0
        wanted = wire  # a wire whose group has to join the state, or -1
        while True:
            if wanted >= 0:
                size = 0
                while size < members.shape[1] and members[wanted, size] >= 0:
                    size += 1
                if width + size > widest:
                    break
                for index in range((2 << width + size) - 1, -1, -1):
                    own = states[firsts[wanted] + 2 * (index >> width + 1) + (index & 1)]
                    state[index] = state[index & (2 << width) - 1] * own
                for slot in range(size):
                    member = members[wanted, slot]
                    found.reached[wire, width + slot], bit_of[member] = member, width + size - slot
                    begun[member] = cursor.front[member]
                width, wanted = width + size, -1
            if not height:
                found.wires[rows], found.depths[rows], found.widths[rows] = wire, depth, width
                _fingerprint(state, 2 << width, bit_of[wire], found.prints[rows])
                rows += 1
                stack[0], height = cursor.front[wire], 1
            block = stack[height - 1]
            if block == len(cursor.widths) or cursor.starts[block] < 0 or depth + height > deepest:
                break
            is_due = True
            for slot in range(cursor.widths[block]):
                other = cursor.wires[block, slot]
                if is_due and not bit_of[other]:
                    wanted, is_due = other, False
                elif is_due and cursor.front[other] != block:
                    stack[height], height, is_due = cursor.front[other], height + 1, False
            if is_due:
                consume(cursor, block, state[: 2 << width], bit_of, False)
                found.pasts[wire, depth] = block
                depth, height, work = depth + 1, height - 1, work + (2 << width + cursor.widths[block]) + 100
        for slot in range(width):
            member = found.reached[wire, slot]
            cursor.front[member], bit_of[member] = begun[member], 0
    return rows, work


@njit(cache=True)
def _reaches(segments: Segments, row: int, labels: Any, label: int) -> bool:
    found = False
    for slot in range(segments.widths[row]):
        found |= labels[segments.reached[segments.wires[row], slot]] == label
    return found


@njit(cache=True)
def match(source: Segments, output: Segments, labels: Any, order: Any, windows: Any, near: float, into: Any) -> int:
    """Fills `into` with pairs of segments whose fingerprints agree, and whose pasts share the groups of their wires.

    `labels` numbers those groups, for each side. `windows` has for each output segment a range of `order`.
    """
    rows = 0
    for second in range(windows.shape[1]):
        for place in range(windows[0, second], windows[1, second]):
            first, gap = order[place], 0.0
            for index in range(3):
                gap = max(gap, abs(source.prints[first, index] - output.prints[second, index]))
            if gap > near or source.depths[first] + output.depths[second] == 0 or rows == len(into):
                continue
            if _reaches(output, second, labels[1], labels[0, source.wires[first]]) and _reaches(
                source, first, labels[0], labels[1, output.wires[second]]
            ) | (source.depths[first] == 0):
                into[rows, 0], into[rows, 1], into[rows, 2] = first, second, gap > 1e3 * EXACT
                rows += 1
    return rows
