"""Devices on which a program needs no swap, so that its optimal routing is known."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from qfuzz.program.form import Gate, Program, per_program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.devices import SHAPES
from qfuzz.targets.settings import Device

FEWEST_PAIRS, WIDEST = 4, 20
MOST_TRIES = 3000  # of one qubit on one node


@per_program
def _partners(program: Program) -> dict[int, set[int]]:
    """Each qubit comes after as many of its partners as can be, so that a search fails early."""
    partners: dict[int, set[int]] = {qubit: set() for qubit in range(program.num_qubits)}
    for op in program.body:
        for first, second in itertools.permutations(op.qubits, 2) if isinstance(op, Gate) else ():
            partners[first].add(second)
    ordered: dict[int, set[int]] = {}
    while partners:
        qubit = max(partners, key=lambda one: (len(partners[one] & ordered.keys()), len(partners[one])))
        ordered[qubit] = partners.pop(qubit)
    return ordered


def swapless_placement(program: Program, device: Device) -> list[int] | None:
    """A node for each qubit, such that every gate is on an edge; None if a short search finds none."""
    partners, tries = _partners(program), itertools.count()
    neighbours: dict[int, set[int]] = {node: set() for node in range(device.num_qubits)}
    for first, second in device.edges or ():
        neighbours[first].add(second)
        neighbours[second].add(first)

    def completions(placed: dict[int, int], rest: list[int]) -> Iterator[dict[int, int]]:
        if not rest:
            yield placed
            return
        qubit, free = rest[0], set(neighbours).difference(placed.values())
        for node in sorted(free.intersection(*(neighbours[placed[one]] for one in partners[qubit] & placed.keys()))):
            if len(neighbours[node]) >= len(partners[qubit]) and next(tries) < MOST_TRIES:
                yield from completions({**placed, qubit: node}, rest[1:])

    found = next(completions({}, list(partners)), None) if program.num_qubits <= WIDEST else None
    return None if found is None else [found[qubit] for qubit in range(program.num_qubits)]


def draw_fitting_device(rng: random.Random, program: Program) -> Device:
    """Raises `Declined`."""
    if program.num_qubits <= WIDEST and sum(map(len, _partners(program).values())) >= 2 * FEWEST_PAIRS:
        for shape in rng.sample(SHAPES, len(SHAPES)):
            size = program.num_qubits + rng.choice((0, 0, 1, 3))
            if swapless_placement(program, device := Device(size, tuple(shape(size)))):
                return device
    raise Declined("no device is known on which the program needs no swap")
