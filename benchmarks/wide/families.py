"""The wide programs of the benchmark, each at one size."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from math import pi

import networkx as nx

from qfuzz.program.expressions import equals
from qfuzz.program.form import Gate, If, Measure, Op, Program, Reset

Family = Callable[[int, random.Random], Iterator[Op]]


def qft(width: int, rng: random.Random) -> Iterator[Op]:
    for target in range(width):
        yield Gate("h", (target,))
        for control in range(target + 1, width):
            yield Gate("cp", (control, target), (pi / 2 ** (control - target),))
    for qubit in range(width // 2):
        yield Gate("swap", (qubit, width - 1 - qubit))


def ansatz(width: int, rng: random.Random) -> Iterator[Op]:
    """Three rings of CX gates between layers of rotations."""
    for layer in range(4):
        if layer:
            yield from (Gate("cx", ((qubit - 1) % width, qubit)) for qubit in range(width))
        for name in ("ry", "rz"):
            yield from (Gate(name, (qubit,), (rng.uniform(-pi, pi),)) for qubit in range(width))


def qaoa(width: int, rng: random.Random) -> Iterator[Op]:
    """Two rounds on a random 3-regular graph, with every qubit measured."""
    edges = list(nx.random_regular_graph(3, width, seed=rng.randrange(1000)).edges)
    yield from (Gate("h", (qubit,)) for qubit in range(width))
    for _ in range(2):
        cost, mixing = rng.uniform(0.3, 1.2), rng.uniform(0.3, 1.2)
        yield from (Gate("rzz", edge, (cost,)) for edge in edges)
        yield from (Gate("rx", (qubit,), (mixing,)) for qubit in range(width))
    yield from (Measure((qubit,), (qubit,)) for qubit in range(width))


def trotter(width: int, rng: random.Random) -> Iterator[Op]:
    """Two steps of a Heisenberg chain in a random field."""
    fields = [rng.uniform(-1, 1) for _ in range(width)]
    for _ in range(2):
        for first in (*range(0, width - 1, 2), *range(1, width - 1, 2)):
            for name, angle in (("rxx", 0.2), ("ryy", 0.2), ("rzz", 0.3)):
                yield Gate(name, (first, first + 1), (angle,))
        yield from (Gate("rz", (qubit,), (field,)) for qubit, field in enumerate(fields))


def adder(width: int, rng: random.Random) -> Iterator[Op]:
    """The ripple-carry adder of Cuccaro and others."""
    stages = [(carry, carry + 1, carry + 2) for carry in range(0, width - 3, 2)]
    for carry, b, a in stages:
        yield from (Gate("cx", (a, b)), Gate("cx", (a, carry)), Gate("ccx", (carry, b, a)))
    yield Gate("cx", (width - 2, width - 1))
    for carry, b, a in reversed(stages):
        yield from (Gate("ccx", (carry, b, a)), Gate("cx", (a, carry)), Gate("cx", (carry, b)))


def toffoli(width: int, rng: random.Random) -> Iterator[Op]:
    yield from (Gate("x", (qubit,)) for qubit in range(width))
    for _ in range(width):
        name, count = rng.choice((("ccx", 3), ("ccx", 3), ("cx", 2), ("x", 1)))
        yield Gate(name, tuple(rng.sample(range(width), count)))


def dynamic(width: int, rng: random.Random) -> Iterator[Op]:
    """Rotated and entangled qubits are teleported two places on, and then entangled again."""
    starts = range(0, width - 2, 3)
    yield from (Gate("h", (qubit,)) for qubit in range(3 * len(starts), width))
    for offset in (0, 2):
        yield from (Gate("ry", (start + offset,), (rng.uniform(0.3, 2.8),)) for start in starts)
        for start in starts[1:]:
            yield Gate("rzz", (start + offset - 3, start + offset), (rng.uniform(0.3, 1.2),))
        for index, start in enumerate(() if offset else starts):
            yield from (Reset((start + 1,)), Reset((start + 2,)), Gate("h", (start + 1,)))
            yield from (Gate("cx", (start + 1, start + 2)), Gate("cx", (start, start + 1)), Gate("h", (start,)))
            for qubit, bit, correction in ((start + 1, 2 * index, "x"), (start, 2 * index + 1, "z")):
                yield from (Measure((qubit,), (bit,)), If(equals((bit,), 1), (Gate(correction, (start + 2,)),)))


def chemistry(width: int, rng: random.Random) -> Iterator[Op]:
    """Excitations of a reference state, as rotations about Jordan-Wigner strings, each by a ladder of CX gates."""
    yield from (Gate("x", (qubit,)) for qubit in range(0, width, 2))
    for start in range(0, width - 3, 3):
        span, angle = range(start, min(width, start + rng.randint(4, 6))), rng.uniform(0.2, 1)
        ladder = [Gate("cx", (qubit, qubit + 1)) for qubit in span[:-1]]
        for x, y, sign in ((span[0], span[-1], 1), (span[-1], span[0], -1)):
            yield from (Gate("h", (x,)), Gate("rx", (y,), (pi / 2,)), *ladder, Gate("rz", (span[-1],), (sign * angle,)))
            yield from (*reversed(ladder), Gate("h", (x,)), Gate("rx", (y,), (-pi / 2,)))


def grover(width: int, rng: random.Random) -> Iterator[Op]:
    """One iteration, with a chain of Toffoli gates on work qubits for each reflection."""
    data = range(0, width, 2)
    chain = [Gate("ccx", (max(0, work - 2), work + 1, work)) for work in range(1, width - 2, 2)]
    spread = [Gate("h", (qubit,)) for qubit in data]
    yield from spread
    for flipped in (rng.sample(data, len(data) // 2), data):
        flips = [Gate("x", (qubit,)) for qubit in flipped]
        yield from (*flips, *chain, Gate("z", (chain[-1].qubits[-1],)), *reversed(chain), *flips, *spread)


FAMILIES: dict[str, tuple[Family, int]] = {
    "qft": (qft, 30),
    "ansatz": (ansatz, 50),
    "qaoa": (qaoa, 40),
    "trotter": (trotter, 40),
    "adder": (adder, 32),
    "toffoli": (toffoli, 30),
    "dynamic": (dynamic, 127),
    "chemistry": (chemistry, 36),
    "grover": (grover, 31),
}
HELD_OUT = ("chemistry", "grover")  # written once the methods were finished


def program_of(name: str) -> Program:
    family, width = FAMILIES[name]
    body = list(family(width, random.Random(name)))
    return Program.of(width, body, sum(isinstance(op, Measure) for op in body))
