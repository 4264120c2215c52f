"""A state as a product of chains, each a matrix product state over wires that are entangled with each other."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qfuzz.oracles.inputs import ONE_QUBIT_STATES
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.wide.blocks import Blocks
from qfuzz.oracles.wide.relation import Allotment
from qfuzz.program.gates import Matrix

WIDEST_BOND = 48
ENTANGLED = "it entangles too many qubits"


@dataclass(eq=False)
class _Chain:
    """A tensor's axes are left bond, wire and right bond. All but the `centre` are isometries towards it."""

    wires: list[int]
    tensors: list[Matrix]
    centre: int = 0

    def move_centre(self, to: int) -> None:
        tensors = self.tensors
        while (at := self.centre) != to:
            left, _, right = tensors[at].shape
            if at < to:
                isometry, rest = np.linalg.qr(tensors[at].reshape(-1, right))
                tensors[at] = isometry.reshape(left, 2, -1)
                tensors[at + 1] = (rest @ tensors[at + 1].reshape(right, -1)).reshape(len(rest), 2, -1)
            else:
                isometry, rest = np.linalg.qr(tensors[at].reshape(left, -1).T)
                tensors[at], tensors[at - 1] = isometry.T.reshape(-1, 2, right), tensors[at - 1] @ rest.T
            self.centre += 1 if at < to else -1

    def reverse(self) -> None:
        self.wires, self.tensors = self.wires[::-1], [tensor.T for tensor in self.tensors[::-1]]
        self.centre = len(self.wires) - 1 - self.centre


class ChainState:
    """What the blocks make of the product state `label`, to within `error`. Raises `Undecided`.

    Singular values below `cut` are dropped. Wires that the label lacks start in |0>.
    """

    def __init__(self, blocks: Blocks, label: str, cut: float, work: Allotment) -> None:
        self._cut, self._work, self._ends = cut, work, blocks.ends.tolist()
        self._spend(20_000 * len(blocks.ends) + 5000 * len(blocks))
        self.error, self._phase = blocks.error, complex(blocks.phase)
        self._chain_of = {
            wire: _Chain([wire], [np.array(ONE_QUBIT_STATES[letter], np.complex128).reshape(1, 2, 1)])
            for wire, letter in enumerate(label.ljust(len(blocks.ends), "0"))
        }
        for matrix, wires in blocks:
            if len(wires) == 1:
                chain = self._chain_of[wires[0]]
                at = chain.wires.index(wires[0])
                chain.tensors[at] = matrix @ chain.tensors[at]
            elif not self._stays_product(matrix, wires):
                self._apply(matrix, wires)

    def _spend(self, work: float) -> None:
        self._work.left -= work
        if self._work.left < 0:
            raise Undecided(ENTANGLED)

    def _stays_product(self, matrix: Matrix, wires: list[int]) -> bool:
        """The common case of two unentangled qubits, which is worth doing without arrays."""
        first, second = self._chain_of[wires[0]], self._chain_of[wires[1]]
        if len(wires) > 2 or len(first.wires) > 1 or len(second.wires) > 1:
            return False
        self._spend(15_000)
        a, b, c, d = (matrix @ (first.tensors[0] * second.tensors[0].ravel()).ravel()).tolist()
        if (gap := 2 * abs(a * d - b * c)) > self._cut:
            return False
        upper, lower = math.hypot(abs(a), abs(b)), math.hypot(abs(c), abs(d))
        x, y = (a / upper, b / upper) if upper > lower else (c / lower, d / lower)
        own = [a * x.conjugate() + b * y.conjugate(), c * x.conjugate() + d * y.conjugate()]
        first.tensors[0], second.tensors[0] = np.array([own, [x, y]]).reshape(2, 1, 2, 1)
        self.error += gap
        return True

    def _apply(self, matrix: Matrix, wires: list[int]) -> None:
        for wire in wires[1:]:
            self._join(wires[0], wire)
        chain = self._chain_of[wires[0]]
        start, *others = sorted(map(chain.wires.index, wires))
        for offset, place in enumerate(others, 1):
            for at in range(place - 1, start + offset - 1, -1):
                pair = self._contracted(chain, at, 2)
                self._store(chain, at, 2, pair.transpose(0, 2, 1, 3), chain.wires[at : at + 2][::-1])
        axes = [1 + chain.wires.index(wire) - start for wire in wires]
        tensor = self._contracted(chain, start, len(wires)).transpose(0, *axes, -1)
        tensor = (matrix @ tensor.reshape(len(tensor), len(matrix), -1)).reshape(tensor.shape)
        order = chain.wires[start : start + len(wires)]
        tensor = tensor.transpose(0, *(1 + wires.index(wire) for wire in order), -1)
        for wire in wires:
            if len(chain.wires) - len(wires) + len(order) > 1:
                tensor = self._without(tensor, order, wire)
        self._store(chain, start, len(wires), tensor, order)
        self._cut_up(chain, range(max(1, start), min(len(chain.wires), start + len(order) + 1)))

    def _join(self, wire: int, other: int) -> None:
        """A lone wire goes right beside the other, and two chains meet at their nearer ends."""
        first, second = self._chain_of[wire], self._chain_of[other]
        if first is second:
            return
        if len(first.wires) == 1:
            first, second, wire, other = second, first, other, wire
        if len(second.wires) == 1:
            at = first.wires.index(wire)
            at += 2 * at >= len(first.wires) - 1  # on the outer side
            bond = first.tensors[at].shape[0] if at < len(first.wires) else 1
            first.wires.insert(at, other)
            first.tensors.insert(at, np.eye(bond)[:, None, :] * second.tensors[0])
            first.centre += first.centre >= at
        else:
            if 2 * first.wires.index(wire) < len(first.wires) - 1:
                first.reverse()
            if 2 * second.wires.index(other) > len(second.wires) - 1:
                second.reverse()
            self._centre(first, len(first.wires) - 1)  # which makes it an isometry towards the second
            self._centre(second, 0)
            first.centre, first.wires, first.tensors = (
                len(first.wires),
                first.wires + second.wires,
                first.tensors + second.tensors,
            )
        self._chain_of.update(dict.fromkeys(second.wires, first))

    def _centre(self, chain: _Chain, at: int) -> None:
        self._spend(abs(chain.centre - at) * (30_000 + 10 * len(chain.tensors[at]) ** 3))
        chain.move_centre(at)

    def _contracted(self, chain: _Chain, start: int, count: int) -> Matrix:
        self._centre(chain, min(max(chain.centre, start), start + count - 1))
        tensor = chain.tensors[start]
        for later in chain.tensors[start + 1 : start + count]:
            tensor = (tensor.reshape(-1, len(later)) @ later.reshape(len(later), -1)).reshape(*tensor.shape[:-1], 2, -1)
        return tensor

    def _without(self, tensor: Matrix, order: list[int], wire: int) -> Matrix:
        """Takes the wire out of the tensor and of `order`, if it is unentangled."""
        rows = tensor.swapaxes(0, axis := 1 + order.index(wire))
        flat = rows.reshape(2, -1)
        (upper, overlap), (_, lower) = (flat @ flat.conj().T).tolist()
        if (upper * lower).real - abs(overlap) ** 2 > 1e-14 + self._cut**2:
            return tensor
        own = np.array([upper, overlap.conjugate()] if upper.real > lower.real else [overlap, lower])
        own /= np.linalg.norm(own)
        rest = own.conj() @ flat
        if (lost := float(np.linalg.norm(flat - own[:, None] * rest))) > self._cut:
            return tensor
        self.error += 2 * lost
        order.remove(wire)
        self._chain_of[wire] = _Chain([wire], [own.reshape(1, 2, 1)])
        return rest.reshape(1, *rows.shape[1:]).swapaxes(0, axis).squeeze(axis)

    def _store(self, chain: _Chain, start: int, count: int, tensor: Matrix, wires: Sequence[int]) -> None:
        """Puts the tensor, split into one for each wire, in the place of `count` of the chain's."""
        parts: list[Matrix] = []
        for _ in wires[1:]:
            matrix = tensor.reshape(-1, 2 * tensor.shape[-1])
            self._spend(80_000 + 15 * matrix.size * min(matrix.shape) + 200 * matrix.size)
            try:
                left, scales, right = np.linalg.svd(matrix, full_matrices=False)
            except np.linalg.LinAlgError:
                raise Undecided("a singular value decomposition did not converge") from None
            bond = int((scales > self._cut).sum())
            if bond > WIDEST_BOND:
                raise Undecided(ENTANGLED)
            self.error += 2 * math.hypot(*scales[bond:])  # twice, since the rest is scaled up again
            parts.append(right[:bond].reshape(bond, 2, -1))
            tensor = (left[:, :bond] * (scales[:bond] / math.hypot(*scales[:bond]))).reshape(*tensor.shape[:-2], bond)
        chain.wires[start : start + count], chain.centre = wires, start
        chain.tensors[start : start + count] = [tensor, *parts[::-1]] if wires else []
        if not wires and start:
            chain.centre, chain.tensors[start - 1] = start - 1, chain.tensors[start - 1] @ tensor
        elif not wires:
            chain.tensors[0] = np.tensordot(tensor, chain.tensors[0], 1)

    def _cut_up(self, chain: _Chain, places: range) -> None:
        """Before each of these places where the bond is 1."""
        for at in reversed(places):
            if len(chain.tensors[at]) == 1:
                later = _Chain(chain.wires[at:], chain.tensors[at:], max(0, chain.centre - at))
                chain.wires, chain.tensors, chain.centre = (
                    chain.wires[:at],
                    chain.tensors[:at],
                    min(chain.centre, at - 1),
                )
                self._chain_of.update(dict.fromkeys(later.wires, later))

    def densities(self) -> Matrix:
        """The reduced state of each qubit."""
        densities = np.empty((len(self._ends), 2, 2), np.complex128)
        for chain in dict.fromkeys(self._chain_of.values()):
            for at, wire in enumerate(chain.wires):
                chain.move_centre(at)
                rows = chain.tensors[at].swapaxes(0, 1).reshape(2, -1)
                densities[wire] = rows @ rows.conj().T
        return densities[self._ends]

    def against(self, label: str) -> tuple[complex, float]:
        """The overlap with a product state of the qubits, and the norm of the rest, found without cancellation."""
        letters = dict(zip(self._ends, label.ljust(len(self._ends), "0"), strict=True))
        overlap, rest = self._phase, 0.0
        for chain in dict.fromkeys(self._chain_of.values()):
            chain.move_centre(0)
            row = np.array([overlap])
            for wire, tensor in zip(chain.wires, chain.tensors, strict=True):
                zero, one = ONE_QUBIT_STATES[letters[wire]]
                row, other = np.array([np.conj([zero, one]), [-one, zero]]) @ (row @ tensor.swapaxes(0, 1))
                rest += float(np.vdot(other, other).real)
            overlap = complex(row[0])
        return overlap, rest**0.5
