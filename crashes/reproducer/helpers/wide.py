"""The steps of a proof about a wide circuit, by the SDK's own gate matrices and NumPy. Reproducers carry copies.

A toolkit's `matrix_steps` gives the steps. These functions share no code with the oracle, and use other methods.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from qfuzz.crashes.reproducer.helpers.simulation import product_state
from qfuzz.targets.host.branches import apply

PAULIS = {"I": np.eye(2), "X": np.array([[0, 1], [1, 0]]), "Y": np.array([[0, -1j], [1j, 0]]), "Z": np.diag([1, -1])}


def on_numbered_wires(steps: Any, initial: Sequence[Any], final: Sequence[Any], bits: Sequence[Any]) -> list[Any]:
    """Qubit i starts on wire i, and swaps at the end take it back there. Bit i is wire -1 - i."""
    number = {wire: index for index, wire in enumerate(initial)} | {bit: -1 - index for index, bit in enumerate(bits)}
    numbered = [
        (action, [number.setdefault(wire, len(number)) for wire in wires]) for action, wires in steps if len(wires)
    ]
    places = [number.setdefault(wire, len(number)) for wire in final]
    for qubit in range(len(places)):
        if (place := places[qubit]) != qubit:
            numbered.append((np.eye(4)[[0, 2, 1, 3]], [qubit, place]))
            places = [place if other == qubit else other for other in places]
    return numbered


def pulled_back(action: Any, letters: Sequence[str]) -> list[Any]:
    """The Pauli strings, with weights, whose expectation before the step is that of `letters` after it."""
    if isinstance(action, str) and letters[0] in "XY":
        return []
    if isinstance(action, str):
        return [("I", 1)] if action == "reset" else [("II" if letters[0] == letters[1] else "ZI", 1)]
    image = action.conj().T @ functools.reduce(np.kron, map(PAULIS.__getitem__, letters)) @ action
    strings = itertools.product("IXYZ", repeat=len(letters))
    matrices = ((string, functools.reduce(np.kron, map(PAULIS.__getitem__, string))) for string in strings)
    return [(string, np.vdot(matrix, image).real / len(action)) for string, matrix in matrices]


def expectation(steps: list[Any], state: dict[int, str], observable: dict[int, str]) -> float:
    """Carries a Pauli observable back through the steps, as a sum of Pauli strings, to the product state."""
    terms = {frozenset(observable.items()): 1.0}
    for action, wires in reversed(steps):
        earlier: dict[Any, float] = {}
        images = functools.cache(functools.partial(pulled_back, action))
        for term, weight in terms.items():
            rest = dict(term)
            letters = tuple(rest.pop(wire, "I") for wire in wires)
            for string, factor in images(letters) if len(rest) < len(term) else [(letters, 1)]:
                if abs(factor) > 1e-9:
                    key = frozenset(
                        [*rest.items(), *(pair for pair in zip(wires, string, strict=True) if pair[1] != "I")]
                    )
                    earlier[key] = earlier.get(key, 0) + weight * factor
        terms = {term: weight for term, weight in earlier.items() if abs(weight) > 1e-9}
    value = {"0Z": 1, "1Z": -1, "+X": 1, "-X": -1, "rY": 1, "lY": -1}
    return sum(
        weight * np.prod([value.get(state.get(wire, "0") + letter, 0) for wire, letter in term])
        for term, weight in terms.items()
    )


def merged(groups: dict[int, Any], wires: Sequence[int]) -> Any:
    """The state of these wires and all that are entangled with them, as its wires and its tensor; these come first."""
    parts = {groups[wire][0][0]: groups[wire] for wire in wires}.values()
    held = [wire for part in parts for wire in part[0]]
    order = [*wires, *(wire for wire in held if wire not in wires)]
    tensor = functools.reduce(np.multiply.outer, [part[1] for part in parts])
    return order, tensor.transpose([held.index(wire) for wire in order])


def final_groups(steps: list[Any], state: dict[int, str], every_wire: set[int]) -> dict[int, Any]:
    """Runs the steps on a product state, splitting off each wire that they leave unentangled."""
    groups = {wire: ([wire], product_state(state.get(wire, "0"))) for wire in every_wire}
    for action, wires in steps:
        if isinstance(action, str):  # a bit, or a qubit that is reset, starts afresh
            assert len(groups[wires[-1]][0]) == 1
            groups[wires[-1]] = [wires[-1]], product_state("0")
            action = np.eye(2) if action == "reset" else np.eye(4)[[0, 1, 3, 2]]
        held, tensor = merged(groups, wires)
        tensor = apply(action, range(len(wires)), tensor)
        for wire in wires:
            rows = np.moveaxis(tensor, held.index(wire), 0)
            own, scales, rest = np.linalg.svd(rows.reshape(2, -1), full_matrices=False)
            if len(held) > 1 and scales[1] < 1e-7:
                groups[wire] = [wire], own[:, 0]
                held, tensor = [other for other in held if other != wire], rest[0].reshape(rows.shape[1:])
        groups.update(dict.fromkeys(held, (held, tensor)))
    return groups


def product_distance(before: list[Any], after: list[Any], state: dict[int, str], keeps_state: bool) -> float:
    """How far the results differ on this state and on all zeros; unitary circuits must also agree on their phase."""
    every_wire = {wire for _, wires in before + after for wire in wires}
    is_unitary = keeps_state and not any(isinstance(action, str) for action, _ in before + after)
    overlaps = []
    for start in ({}, state):
        sides = [final_groups(steps, start, every_wire) for steps in (before, after)]
        overlap, left = 1.0, set(every_wire)
        while left:
            part = [min(left)]
            while (grown := sorted({other for side in sides for wire in part for other in side[wire][0]})) != part:
                part = grown
            left -= set(part)
            results = 2 ** sum(wire < 0 for wire in part)
            expected, actual = (merged(side, part)[1].reshape(results, -1) for side in sides)
            if not keeps_state:
                expected, actual = (np.linalg.norm(side, axis=1, keepdims=True) for side in (expected, actual))
            by_result = (expected.conj() * actual).sum(axis=1)
            overlap *= by_result.sum() if is_unitary else abs(by_result).sum()
        overlaps.append(overlap)
    print(f"overlap of the results: {overlaps[0]:.4f} from all zeros, {overlaps[1]:.4f} from the state")
    return max(abs(overlaps[0] - overlaps[1]) / 2, *(abs(2 - 2 * abs(overlap)) ** 0.5 for overlap in overlaps))
