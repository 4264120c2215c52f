"""The workloads that people run on whole devices, kept shallow enough to compile many times over."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import pi

from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Gate, Measure, Op, Program
from qfuzz.program.gates import GATES

_DEVICE_SIZES = {20: 3, 27: 6, 32: 2, 53: 2, 56: 1, 65: 2, 84: 1, 105: 1, 127: 2, 133: 1}  # with their weights
MOST_JOINS = 80  # gates on two qubits; a longer workload is cut off there
Template = Callable[[random.Random, Sequence[int]], Iterator[Gate]]


def _gate(rng: random.Random, name: str, *qubits: int) -> Gate:
    return Gate(name, qubits, tuple(rng.uniform(-pi, pi) for _ in GATES[name].params))


def _bricks(qubits: Sequence[int]) -> list[tuple[int, int]]:
    pairs = list(pairwise(qubits))
    return pairs[::2] + pairs[1::2]


def _ansatz(rng: random.Random, qubits: Sequence[int]) -> Iterator[Gate]:
    turns, join = rng.choice((("ry",), ("ry", "rz"), ("rx", "rz"))), rng.choice(("cx", "cz"))
    pairs = rng.choice((_bricks(qubits), list(pairwise(qubits)), list(pairwise([qubits[-1], *qubits]))))
    for layer in range(rng.randint(2, 3)):
        yield from (Gate(join, pair) for pair in pairs if layer)
        yield from (_gate(rng, name, qubit) for name in turns for qubit in qubits)


def _qaoa(rng: random.Random, qubits: Sequence[int]) -> Iterator[Gate]:
    edges = _bricks(qubits) + [(first, second) for first, second in (rng.sample(qubits, 2) for _ in qubits[::8])]
    yield from (Gate("h", (qubit,)) for qubit in qubits)
    for _ in range(rng.randint(1, 2)):
        cost, mixing = rng.uniform(0, pi), rng.uniform(0, pi)
        yield from (Gate("rzz", edge, (cost,)) for edge in edges)
        yield from (Gate("rx", (qubit,), (mixing,)) for qubit in qubits)


def _trotter(rng: random.Random, qubits: Sequence[int]) -> Iterator[Gate]:
    terms, step = rng.choice((("rzz",), ("rxx", "ryy"), ("rxx", "ryy", "rzz"))), rng.uniform(0.05, 0.8)
    for _ in range(2):
        yield from (_gate(rng, "rx" if len(terms) == 1 else "rz", qubit) for qubit in qubits)
        yield from (Gate(name, pair, (step,)) for pair in _bricks(qubits) for name in terms)


def _banded_qft(rng: random.Random, qubits: Sequence[int]) -> Iterator[Gate]:
    band = rng.randint(1, 4)
    for at, target in enumerate(qubits):
        yield Gate("h", (target,))
        for distance, control in enumerate(qubits[at + 1 : at + 1 + band], 1):
            yield Gate("cp", (control, target), (pi / 2**distance,))


_TEMPLATES: tuple[Template, ...] = (_ansatz, _qaoa, _trotter, _banded_qft)


def draw_template(rng: random.Random, profile: Profile) -> Program | None:
    """None where the profile lacks what the drawn one needs."""
    width = rng.choices(list(_DEVICE_SIZES), list(_DEVICE_SIZES.values()))[0] - rng.choice((0, 0, 1, 3))
    qubits = rng.sample(range(width), width) if rng.random() < 0.3 else list(range(width))
    body: list[Op] = []
    joins = 0
    for gate in rng.choice(_TEMPLATES)(rng, qubits):
        joins += len(gate.qubits) > 1
        if len(gate.qubits) == 1 or joins <= MOST_JOINS:
            body.append(gate)
    measured = qubits if Feature.MEASURE in profile.features and rng.random() < 0.4 else []
    program = Program.of(width, body + [Measure((qubit,), (bit,)) for bit, qubit in enumerate(measured)], len(measured))
    return program if profile.admits(program) else None
