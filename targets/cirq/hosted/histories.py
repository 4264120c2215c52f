"""A circuit as a plain list of moments, and all the ways in which it can run. Reproducers carry copies of these.

An operation is `(wires, key measured, key read, action)`, where no key is "". The action of a measurement is its invert
mask and the confusion matrix of its first digit, if any. That of any other operation is its Kraus operators.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.laws.hosted.matrices import placed_on
from qfuzz.targets.laws.hosted.meanings import Undefined, after_channel, dagger


def clashes(op: Any, moment: Sequence[Any]) -> bool:
    return any(
        set(op[0]) & set(other[0]) or (op[1] and op[1] in other[1:3]) or (op[2] and op[2] == other[1])
        for other in moment
    )


def appended(moments: Sequence[Any], ops: Iterable[Any], strategy: str = "EARLIEST") -> list[Any]:
    result = [list(moment) for moment in moments]
    for op in ops:
        free = max((index + 1 for index, moment in enumerate(result) if clashes(op, moment)), default=0)
        index = free if strategy == "EARLIEST" else len(result) if "NEW" in strategy else max(free, len(result) - 1)
        result += [[]] * (index == len(result))
        result[index] = [*result[index], op]
    return result


def replaced_moment(moments: Sequence[Any], index: int, change: Any) -> list[Any]:
    """`change` gives the moments that take its place."""
    result = [*moments[:index], *(change(moments[index]) if index < len(moments) else ()), *moments[index + 1 :]]
    if index >= len(moments):
        raise Undefined
    return without_overlap(result)


def without_overlap(moments: Any) -> Any:
    if any(clashes(op, moment[:index]) for moment in moments for index, op in enumerate(moment)):
        raise Undefined
    return moments


def touching(moment: Sequence[Any], wires: Iterable[int], wanted: bool = True) -> list[Any]:
    return [op for op in moment if bool(set(op[0]) & set(wires)) == wanted]


def zipped(first: Sequence[Any], second: Sequence[Any], start: int) -> list[Any]:
    """The second circuit begins at this index of the first, which may be negative."""
    padded: Any = [[]] * -start + list(first), [[]] * start + list(second)
    return [[*one, *other] for one, other in itertools.zip_longest(*padded, fillvalue=())]


def slid_together(first: Sequence[Any], second: Sequence[Any], align: str) -> list[Any]:
    start = len(first)
    least = {"left": 0, "right": start - len(second), "first": max(0, start - len(second))}[align]
    for index, later in itertools.product(range(len(first)), range(len(second))):
        if any(touching(first[index], op[0]) for op in second[later]):
            least = max(least, index - later + 1)
    return zipped(first, second, least)


def reachable(moments: Sequence[Any], starts: Mapping[int, int]) -> dict[int, int]:
    """How far each wire gets from its start before a measurement, or an operation with a wire that is not there."""
    ends: dict[int, int] = {}
    for index, moment in enumerate(moments):
        for op in moment:
            there = [wire for wire in op[0] if starts.get(wire, index + 1) <= index and wire not in ends]
            ends.update(dict.fromkeys(there if op[1] or len(there) < len(op[0]) else (), index))
    return {wire: ends.get(wire, max(len(moments), start)) for wire, start in starts.items()}


def terminal_measurements(moments: Sequence[Any]) -> list[Any]:
    """Each measurement with its index, and whether nothing follows it on its wires."""
    return [
        (index, op, not any(touching(later, op[0]) for later in moments[index + 1 :]))
        for index, moment in enumerate(moments)
        for op in moment
        if op[1]
    ]


def outline(moments: Sequence[Any]) -> list[Any]:
    return [sorted(op[:3] for op in moment) for moment in moments]


def with_noise_moments(moments: Sequence[Any], kraus: Any, before: bool = False) -> list[Any]:
    wires = sorted({wire for moment in moments for op in moment for wire in op[0]})
    noise = [([wire], "", "", kraus) for wire in wires]
    return [each for moment in moments for each in ([noise, moment] if before else [moment, noise])]


def measured(op: Any, density: Any, width: int, levels: int) -> Iterable[Any]:
    wires, _, _, (mask, confusion) = op
    for index, digits in enumerate(itertools.product(range(levels), repeat=len(wires))):
        projector = placed_on(np.diag(np.eye(levels ** len(wires))[index]), wires, width, levels)
        for first, chance in enumerate((np.eye(levels) if confusion is None else confusion)[digits[0]]):
            shown = [digit ^ (flip and digit < 2) for digit, flip in zip([first, *digits[1:]], mask)]
            yield tuple(shown), chance * projector @ density @ projector


def histories(moments: Sequence[Any], width: int, levels: int = 2, start: int = 0, jumps: bool = False) -> list[Any]:
    """Pairs of records and a density matrix whose trace is their chance. With `jumps`, channels branch too."""
    branches: list[Any] = [({}, np.diag(np.eye(levels**width, dtype=complex)[start]))]
    for op in itertools.chain(*moments):
        earlier, branches = branches, []
        kraus = [] if op[1] else [placed_on(one, op[0], width, levels) for one in op[3]]
        for records, density in earlier:
            if op[1]:
                for digits, part in measured(op, density, width, levels):
                    branches.append(({**records, op[1]: (*records.get(op[1], ()), digits)}, part))
            elif op[2] and not any(records[op[2]][-1]):
                branches.append((records, density))
            elif jumps:
                branches += [(records, one @ density @ dagger(one)) for one in kraus]
            else:
                branches.append((records, after_channel(kraus, density)))
        branches = [branch for branch in branches if np.trace(branch[1]).real > 1e-14]
    return branches


def mean_state(branches: Sequence[Any]) -> Any:
    return sum(density for _, density in branches)


def nearest_state(branches: Sequence[Any], latest: Mapping[str, Any], density: Any) -> Any:
    """Of the states that can go with the latest value of each key."""
    shown = {key: tuple(digits) for key, digits in latest.items()}
    states = [one / np.trace(one) for records, one in branches if {key: records[key][-1] for key in records} == shown]
    return min(states, key=lambda state: np.linalg.norm(state - density), default="no state has these results")


def record_chances(branches: Sequence[Any]) -> dict[Any, float]:
    chances: Any = Counter()
    for records, density in branches:
        chances[tuple(sorted(records.items()))] += np.trace(density).real
    return dict(chances)


def digit_chances(density: Any, wires: Sequence[int], width: int, levels: int = 2) -> dict[Any, float]:
    table = np.einsum(np.diag(density).real.reshape([levels] * width), range(width), wires)
    return dict(np.ndenumerate(table))


def if_plausible(counts: Mapping[Any, int], chances: Mapping[Any, float], shots: int) -> Any:
    """The counts themselves, unless Chernoff's bound gives one of them a chance below 1e-12; then the mean counts."""
    for outcome in {*counts, *chances}:
        seen, due = counts.get(outcome, 0) / shots, np.clip(chances.get(outcome, 0), 1e-14, 1 - 1e-14)
        divergence = sum(one * np.log(one / other) for one, other in ((seen, due), (1 - seen, 1 - due)) if one > 0)
        if shots * divergence > np.log(1e12) or sum(counts.values()) != shots:
            return {outcome: shots * chance for outcome, chance in chances.items()}
    return counts
