"""Follows an output that was resynthesised around the source's Pauli rotations, as `GreedyPauliSimp` does it.

The consumed part of the output is held as some of the source's rotations, then a Clifford gate (the *frame*), then one
matrix for each wire. A block is consumed together with those rotations that leave it a Clifford gate and such matrices.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import or_

import numpy as np
import stim

from qfuzz.oracles.limits import Budget, Undecided
from qfuzz.oracles.pair import Comparison, Goal
from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide.blocks import Blocks, of_matrices
from qfuzz.oracles.wide.cones import Cones
from qfuzz.oracles.wide.deferred import X, Z
from qfuzz.oracles.wide.paulis import one_qubit_rows, paulis_on, transfers_of
from qfuzz.oracles.wide.peeling import SHARE, peeled
from qfuzz.oracles.wide.relation import Allotment
from qfuzz.oracles.wide.remainder import STRETCH, last_measurements, with_free_ends
from qfuzz.oracles.wide.rotations import RotationForm
from qfuzz.oracles.wide.steps import Measure, Sides
from qfuzz.program.gates import Matrix

MOST_SUBSETS = 600  # of rotations, tried for one block
CLEAN = 1e-11  # an error that no other subset would improve on
LOOSE = 1e-4
MOST_TERMS = 5000


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class _Strings:
    """Signed Pauli strings, held by wire: bit `i` of `letters[w][p]` says that string `i` has the letter `p` on `w`."""

    def __init__(self, strings: Sequence[stim.PauliString], count: int) -> None:
        xs, zs = np.array([string.to_numpy() for string in strings]).transpose(1, 2, 0)
        packed = np.packbits([~xs & ~zs, xs & ~zs, xs & zs, ~xs & zs], axis=2, bitorder="little")
        self.letters = [[int.from_bytes(row, "little") for row in packed[:, wire]] for wire in range(count)]
        self.negative = sum(1 << index for index, string in enumerate(strings) if string.sign == -1)

    def conjugate(self, images: Sequence[tuple[int, bool]], first: int, second: int) -> None:
        """`images` gives, for each pair of letters, the pair that it becomes and whether its sign changes."""
        ones, others = self.letters[first], self.letters[second]
        self.letters[first], self.letters[second] = new_ones, new_others = [0] * 4, [0] * 4
        for pair, (image, flips) in enumerate(images):
            if members := ones[pair >> 2] & others[pair & 3]:
                new_ones[image >> 2] |= members
                new_others[image & 3] |= members
                self.negative ^= members * flips

    def letter(self, index: int, wire: int) -> int:
        return next(letter for letter, members in enumerate(self.letters[wire]) if members >> index & 1)

    def sign(self, index: int) -> int:
        return -1 if self.negative >> index & 1 else 1

    def outside(self, wires: Sequence[int]) -> int:
        """The strings with a letter on any other wire, and all bits above the last string."""
        return reduce(or_, (~letters[0] for wire, letters in enumerate(self.letters) if wire not in wires), 0)

    def anticommuting(self, string: stim.PauliString) -> int:
        mask = 0
        for wire in string.pauli_indices():
            mask ^= sum(self.letters[wire][1:]) ^ self.letters[wire][string[wire]]
        return mask


@lru_cache(maxsize=32)
def _rotation_parts(width: int, string: int) -> np.ndarray:
    """The transfer matrix of a rotation about this string is these three, times 1, the cosine and the sine."""
    identity, pauli = paulis_on(width)[[0, string]]
    none, half, quarter = transfers_of(np.array([identity, pauli, (identity - 1j * pauli) / 2**0.5]))
    return np.array([(none + half) / 2, (none - half) / 2, quarter - (none + half) / 2])


def _distance_from_split(transfer: np.ndarray) -> float:
    """A Clifford gate and then one-qubit gates takes each wire's X, Y and Z from just three strings."""
    weights = (transfer[one_qubit_rows(2)] ** 2).sum(axis=1)
    weights.sort()
    return math.sqrt(weights[:, :-3].sum())


def _distance_from_clifford(transfer: np.ndarray) -> float:
    return float(np.linalg.norm(np.sort(abs(transfer))[:, :-1]))


def _both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first[:, None, :, None] * second[:, None, :]).reshape(16, 16)


@lru_cache(maxsize=1 << 10)
def _images(clifford: bytes) -> list[tuple[int, bool]]:
    matrix = np.frombuffer(clifford, np.int8).reshape(16, 16)
    return list(zip(abs(matrix).argmax(axis=0).tolist(), (matrix.sum(axis=0) < 0).tolist(), strict=True))


class _Frame:
    """`strings` are the rotations' axes in their order, and then the `generators`, all seen through the frame."""

    def __init__(
        self, axes: list[stim.PauliString], angles: list[float], generators: list[stim.PauliString], work: Allotment
    ) -> None:
        count = len(generators[0])
        self.strings, self.angles, self.work = _Strings(axes + generators, count), angles, work
        self.conflicts = [self.strings.anticommuting(axis) for axis in axes]
        self.left = (1 << len(axes)) - 1
        self.turns, self.error = [np.eye(4)] * count, 0.0

    def follow(self, blocks: Blocks, measured: Mapping[int, int]) -> int:
        """Returns the number of blocks consumed. `measured` has the generator that each mark is to measure."""
        transfers: dict[int, np.ndarray] = {}
        for width in (1, 2):
            rows, matrices = blocks.matrices(width)
            transfers.update(zip(rows.tolist(), transfers_of(matrices), strict=True))
        for row, (first, second, *_) in enumerate(blocks.wires.tolist()):
            if row in measured:
                if self.take_to(first, [(measured[row], Z)]) > LOOSE or self.disturbed() >> measured[row] & 1:
                    return row
            elif row not in transfers or self.work.left < 0:
                return row
            elif second < 0:
                self.turns[first] = transfers[row] @ self.turns[first]
            elif not self._consume(transfers[row] @ _both(self.turns[first], self.turns[second]), first, second):
                return row
        return len(blocks)

    def _consume(self, transfer: np.ndarray, first: int, second: int) -> bool:
        self.work.left -= 100_000
        gap, transfer, taken = self._best(transfer, (first, second), _distance_from_split)
        if gap > LOOSE:
            return False
        rows = transfer[one_qubit_rows(2)]
        turns = np.array([np.eye(4)] * 2)
        inner = np.take_along_axis(rows, np.argsort((rows**2).sum(axis=1))[:, None, -3:], axis=2)
        inner[:, :, 1] *= np.sign(np.linalg.det(inner))[:, None]
        turns[:, 1:, 1:] = 1.5 * inner - 0.5 * inner @ inner.transpose(0, 2, 1) @ inner  # nearer to a rotation
        clifford = (local := _both(*turns)).T @ transfer
        self.error += float(np.linalg.norm(transfer - local @ clifford.round())) / 2
        self.strings.conjugate(_images(clifford.round().astype(np.int8).tobytes()), first, second)
        self.turns[first], self.turns[second] = turns
        self.left ^= taken
        return True

    def settle(self) -> None:
        """Consumes the rotations that bring each wire's matrix nearest to a Clifford gate."""
        for wire, turn in enumerate(self.turns):
            _, self.turns[wire], taken = self._best(turn, (wire,), _distance_from_clifford)
            self.left ^= taken

    def take_to(self, wire: int, wanted: Sequence[tuple[int, int]]) -> float:
        """How far these generators are from being these letters on this wire alone, which adds to the error."""
        indices = [len(self.angles) + number for number, _ in wanted]
        if self.strings.outside([wire]) & sum(1 << index for index in indices):
            return math.inf
        letters = [letter for _, letter in wanted]
        images = np.array([self.strings.sign(index) * np.eye(4)[self.strings.letter(index, wire)] for index in indices])
        gap, self.turns[wire], taken = self._best(
            self.turns[wire], (wire,), lambda transfer: float(np.linalg.norm(transfer[letters] - images))
        )
        self.left, self.error = self.left ^ taken, self.error + gap
        return gap

    def _best(
        self, transfer: np.ndarray, wires: tuple[int, ...], gap_of: Callable[[np.ndarray], float]
    ) -> tuple[float, np.ndarray, int]:
        """The least gap that undoing some next rotations on these wires leaves, that matrix, and those rotations."""
        best = gap_of(transfer), transfer, 0
        if best[0] <= CLEAN:
            return best
        local, undoing = self.left & ~self.strings.outside(wires), {}
        for index in _members(local):
            if (before := self.conflicts[index] & self.left & (1 << index) - 1) & ~local:
                local ^= 1 << index
                continue
            string = sum(self.strings.letter(index, wire) << 2 * place for place, wire in enumerate(reversed(wires)))
            angle = -self.angles[index] * self.strings.sign(index)
            same, cosine, sine = _rotation_parts(len(wires), string)
            undoing[index] = before, same + math.cos(angle) * cosine + math.sin(angle) * sine
        queue = [(0, transfer)]
        for taken, matrix in queue:
            for index, (before, undo) in undoing.items():
                if taken >> index or before & ~taken or len(queue) > MOST_SUBSETS:
                    continue
                self.work.left -= 15_000
                queue.append((taken | 1 << index, matrix @ undo))
                if (gap := gap_of(queue[-1][1])) < 0.9 * best[0]:
                    best = gap, queue[-1][1], queue[-1][0]
                    if gap <= CLEAN:
                        return best
        return best

    def matrices(self) -> list[tuple[Matrix, list[int]]]:
        """The wires' matrices as unitaries, up to phase."""
        paulis = paulis_on(1)
        images = np.einsum("wpq,pij,sjk,qkl->wsil", np.array(self.turns), paulis, paulis, paulis, optimize=True)
        largest = [max(options, key=np.linalg.norm) for options in images]  # each option is a multiple of the unitary
        return [(matrix * 2**0.5 / np.linalg.norm(matrix), [wire]) for wire, matrix in enumerate(largest)]

    def generator(self, number: int) -> tuple[list[int], int]:
        index = len(self.angles) + number
        return [self.strings.letter(index, wire) for wire in range(len(self.turns))], self.strings.sign(index)

    def disturbed(self) -> int:
        """The generators that anticommute with a rotation that is left."""
        return reduce(or_, (self.conflicts[index] for index in _members(self.left)), 0) >> len(self.angles)


def difference(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """For a source that is gates and then measurements. Raises `Undecided`."""
    known, work = peeled(sides), Allotment(2 * SHARE * budget.search)
    output, measured = known.output, last_measurements(known.source, sides.source)
    if measured is None or sides.source.results != sides.output.results or not sides.wires:
        raise Undecided
    if 150_000 * (len(known.source) + len(output)) + 1000 * sides.wires**2 > work.left:
        raise Undecided
    qubit_of = dict(zip(measured, np.argsort(known.source.ends)[list(measured.values())].tolist(), strict=True))
    marks = {row: sides.output.steps[output.origins[row]] for row in np.flatnonzero(output.starts < 0).tolist()}
    outcomes = {row: step.outcome for row, step in marks.items() if isinstance(step, Measure)}
    if len(outcomes) < len(marks) or set(outcomes.values()) != measured.keys():
        raise Undecided
    gates = [step for step in sides.source.steps if isinstance(step, TapeGate)]
    form = RotationForm(gates, sides.wires, min(1e-6, max(1e-12, goal.tolerance / 1000)))
    # Generator q is Z on qubit q, and generator `wires` + q is X.
    generators = [*map(form.pullback.z_output, range(sides.wires)), *map(form.pullback.x_output, range(sides.wires))]
    frame = _Frame([one.axis for one in form.rotations], [one.angle for one in form.rotations], generators, work)
    consumed = frame.follow(output, {row: qubit_of[outcome] for row, outcome in outcomes.items()})
    slack = form.error + frame.error + output.error
    if consumed == len(output) and (not sides.keeps_state or _ends_alike(frame, sides, output, set(qubit_of.values()))):
        # Measuring the same observable to within e may leave states that are e apart, and stretch that.
        bound = (form.error + frame.error + output.error) * (1 if sides.is_unitary else 2 * STRETCH)
        return Comparison(0.0, slack=bound, bound=bound)
    if not (sides.is_unitary and sides.takes_any_input) or sides.spare[output.wires[output.wires >= 0]].any():
        raise Undecided
    rest = with_free_ends(output.take(np.arange(consumed, len(output))), sides.spare, np.arange(sides.wires))
    return _refutation(form, frame, rest, slack, goal)


def _ends_alike(frame: _Frame, sides: Sides, output: Blocks, measured: set[int]) -> bool:
    """Whether Z of each qubit, and X where that is not random or measured away, end on the qubit's wire."""
    watched, spare_ends = 0, output.ends[sides.spare].tolist()
    for qubit, wire in enumerate(output.ends.tolist()):
        wanted = [(qubit, Z)] if sides.spare[qubit] or qubit in measured else [(qubit, Z), (sides.wires + qubit, X)]
        if sides.spare[qubit]:
            wire = next((end for end in spare_ends if frame.strings.letter(len(frame.angles) + qubit, end)), wire)
        if frame.take_to(wire, wanted) > LOOSE:
            return False
        watched |= sum(1 << number for number, _ in wanted)
    return not frame.disturbed() & watched


def _refutation(form: RotationForm, front: _Frame, rest: Blocks, slack: float, goal: Goal) -> Comparison:
    """Follows the rest of the output from its end. A generator that no rotation disturbs has to cross the middle."""
    count, clifford = len(rest.ends), form.pullback.inverse()
    front.settle()
    left = [form.rotations[index] for index in _members(front.left)][::-1]
    identity = stim.Tableau(count)
    generators = [*map(identity.z_output, range(count)), *map(identity.x_output, range(count))]
    back = _Frame([clifford(one.axis) for one in left], [-one.angle for one in left], generators, front.work)
    undone = of_matrices(front.matrices(), count).then(rest).inverse()
    consumed = back.follow(undone, {})
    back.settle()
    middle = Cones(of_matrices(back.matrices(), count).then(undone.take(np.arange(consumed, len(undone)))), front.work)
    slack, best = slack + back.error, Comparison(0.0)
    for number in _members(~back.disturbed() & (1 << 2 * count) - 1):
        (letters, sign), (expected, other_sign) = front.generator(number), back.generator(number)
        actual = middle.pulled_back(tuple(enumerate(letters)), MOST_TERMS)
        if actual is not None:
            is_expected = (actual.letters == expected).all(axis=1)
            missing = 1 - sign * other_sign * float(actual.weights[is_expected].sum())
            size = math.hypot(missing, float(np.linalg.norm(actual.weights[~is_expected])))
            if (size - actual.slack) / 2 - slack > best.distance - best.slack:
                best = Comparison(size / 2, slack=slack + actual.slack / 2, may_be_more=True)
        if best.exceeds(goal.sought) or front.work.left < 0:
            break
    if not best.exceeds(goal.tolerance):
        raise Undecided
    return best
