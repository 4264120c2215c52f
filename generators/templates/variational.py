"""Families of layered rotations: time evolution, ansätze and feature maps."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import scipy

from qfuzz.generators.templates.answers import HADAMARD, Answer, State, Vector, spread, tabulate, tensor
from qfuzz.generators.templates.inputs import prepare
from qfuzz.generators.templates.sketch import Family, Sketch, Wires, layer
from qfuzz.generators.templates.spelling import pauli_rotation, scaled
from qfuzz.generators.templates.states import random_edges
from qfuzz.program.expressions import arith
from qfuzz.program.form import Angle, Barrier, Data, For, Gate, Op, Symbol
from qfuzz.program.gates import pauli_matrix

# A sum of Pauli strings that commute with each other, with their coefficients.
Terms: TypeAlias = Sequence[tuple[str, float]]


def _evolution(qubits: Wires, terms: Terms, time: Angle) -> Gate:
    return Gate("pauli_evolution", qubits, (time,), data=Data(terms=terms))


def _evolved(state: Vector, schedule: Sequence[tuple[Terms, float]]) -> Vector:
    for terms, time in schedule:
        state = scipy.linalg.expm(-1j * time * sum(weight * pauli_matrix(letters) for letters, weight in terms)) @ state
    return state


def _weight(sketch: Sketch) -> float:
    return sketch.rng.choice((1.0, -1.0, 0.5, sketch.rng.uniform(-2, 2)))


def _field(letter: str, size: int, weight: float) -> Terms:
    return [(spread(letter, [site], size), weight) for site in range(size)]


def _couplings(letters: str, edges: Sequence[tuple[int, int]], size: int, weight: float) -> Terms:
    return [(spread(letters, edge, size), weight) for edge in edges]


def _hamiltonian(sketch: Sketch, size: int) -> list[Terms]:
    """An Ising chain, a Heisenberg chain or random Pauli strings, in groups that commute."""
    chain = list(itertools.pairwise(range(size)))
    match sketch.rng.randrange(3):
        case 0:
            return [_couplings("ZZ", chain, size, _weight(sketch)), _field("X", size, _weight(sketch))]
        case 1:
            return [_couplings(letters, chain, size, _weight(sketch)) for letters in ("XX", "YY", "ZZ")]
    supports = [sketch.rng.sample(range(size), count) for count in (size, sketch.rng.randint(1, size))]
    strings = [spread("".join(sketch.rng.choices("XYZ", k=len(sites))), sites, size) for sites in supports]
    return [[(letters, _weight(sketch))] for letters in strings]


def trotter(sketch: Sketch, size: int) -> Answer:
    """A product formula of first or second order."""
    qubits = sketch.qubits(size)
    start, groups = prepare(sketch, qubits), _hamiltonian(sketch, size)
    halves = [(terms, 0.5) for terms in groups[:-1]]
    step = [*halves, (groups[-1], 1.0), *halves[::-1]] if sketch.chance(0.3) else [(terms, 1.0) for terms in groups]
    time, steps = sketch.angle(), sketch.rng.randint(1, 3)
    angle = sketch.symbol(time)
    routine = sketch.routine([_evolution(qubits, terms, scaled(angle, part)) for terms, part in step])
    sketch.repeat(steps, [routine.call()])
    return State(lambda: _evolved(start(), [(terms, time * part) for terms, part in step] * steps))


def annealing(sketch: Sketch, size: int) -> Answer:
    """A linear sweep from a transverse field to an Ising model, with angles that follow the loop's variable."""
    qubits, steps, rate = sketch.qubits(size), sketch.rng.randint(2, 3), sketch.angle() / 4
    problem, driver = _couplings("ZZ", random_edges(sketch, size), size, _weight(sketch)), _field("X", size, -1.0)
    rising, falling = scaled(Symbol("i"), rate), scaled(arith("-", steps + 1.0, Symbol("i")), rate)
    rounds = tuple(range(1, steps + 1))
    sketch.add(*layer("h", qubits))
    sketch.add(For(rounds, (_evolution(qubits, problem, rising), _evolution(qubits, driver, falling)), "i"))
    schedule = [part for i in rounds for part in ((problem, i * rate), (driver, (steps + 1 - i) * rate))]
    return State(lambda: _evolved(np.full(2**size, 2 ** (-size / 2)), schedule))


def qaoa(sketch: Sketch, size: int) -> Answer:
    """MaxCut: each round phases a basis state by the size of its cut, and then mixes."""
    qubits, edges = sketch.qubits(size), random_edges(sketch, size)
    rounds = [(sketch.angle(), sketch.angle()) for _ in range(sketch.rng.randint(1, 2))]
    sketch.add(*layer("h", qubits))
    for gamma, beta in rounds:
        sketch.add(_evolution(qubits, _couplings("ZZ", edges, size, -0.5), sketch.symbol(gamma)))
        sketch.add(*layer("rx", qubits, scaled(sketch.symbol(beta), 2)))

    def mixed() -> Vector:
        cuts = tabulate(size, lambda side: sum(side[a] != side[b] for a, b in edges))
        state = np.full(2**size, 2 ** (-size / 2))
        for gamma, beta in rounds:
            state = _evolved(np.exp(-1j * gamma * cuts) * state, [(_field("X", size, 1.0), beta)])
        return state

    return State(mixed)


def layered_ansatz(sketch: Sketch, size: int) -> Answer:
    """Layers of one-qubit rotations between CX ladders, each of which takes a Gray code to its number."""
    qubits = sketch.qubits(size)
    start, axes = prepare(sketch, qubits), sketch.rng.choice(("Y", "YZ", "XZ", "ZX"))
    ladder = sketch.routine([Gate("cx", pair) for pair in itertools.pairwise(qubits)])
    layers = [
        [(axis, site, sketch.angle()) for axis in axes for site in range(size)] for _ in range(sketch.rng.randint(2, 3))
    ]
    for index, rotations in enumerate(layers):
        if index:
            sketch.add(ladder.call(), Barrier(qubits))
        sketch.add(*(pauli_rotation(axis, [qubits[site]], sketch.symbol(theta)) for axis, site, theta in rotations))

    def rotated() -> Vector:
        state = start()
        for index, rotations in enumerate(layers):
            if index:
                state = np.array([state[number ^ number >> 1] for number in range(2**size)])
            state = _evolved(state, [([(spread(axis, [site], size), 0.5)], theta) for axis, site, theta in rotations])
        return state

    return State(rotated)


def givens_ansatz(sketch: Sketch, size: int) -> Answer:
    """Rotations of neighbouring orbitals, which prepare a Slater determinant."""
    qubits = sketch.qubits(size)
    filled = sorted(sketch.rng.sample(range(size), sketch.rng.randint(1, size - 1)))
    sketch.add(*layer("x", [qubits[orbital] for orbital in filled]))
    orbitals = np.eye(size)[:, filled]
    for low in sketch.rng.sample(range(size - 1), size - 1) * sketch.rng.randint(1, 2):
        theta, (a, b) = sketch.angle(), qubits[low : low + 2]
        turn = Gate("cry", (a, b), (scaled(sketch.symbol(theta), 2),))
        sketch.add(sketch.routine([Gate("cx", (b, a)), turn, Gate("cx", (b, a))]).call())
        cos, sin = math.cos(theta), math.sin(theta)
        orbitals[low : low + 2] = np.array([[cos, -sin], [sin, cos]]) @ orbitals[low : low + 2]

    def minor(bits: tuple[int, ...]) -> float:
        return np.linalg.det(orbitals[np.flatnonzero(bits)]) if sum(bits) == len(filled) else 0.0

    return State(lambda: tabulate(size, minor))


def feature_map(sketch: Sketch, size: int) -> Answer:
    """Encodes a point x in the phases 2 x_i of the ones, and 2 (π - x_i)(π - x_j) of the pairs that differ."""
    qubits, edges = sketch.qubits(size), random_edges(sketch, size)
    point, rounds = [sketch.angle() for _ in qubits], sketch.rng.randint(1, 2)
    angles = [sketch.symbol(x) for x in point]
    ops: list[Op] = layer("h", qubits)
    ops += [Gate("p", (qubit,), (scaled(angle, 2),)) for qubit, angle in zip(qubits, angles, strict=True)]
    for a, b in edges:
        product = arith("*", arith("-", math.pi, angles[a]), arith("-", math.pi, angles[b]))
        parity = Gate("cx", (qubits[a], qubits[b]))
        ops += [parity, Gate("p", (qubits[b],), (scaled(product, 2),)), parity]
    sketch.repeat(rounds, [sketch.routine(ops).call()])

    def phase(bits: tuple[int, ...]) -> float:
        pairs = sum((math.pi - point[a]) * (math.pi - point[b]) for a, b in edges if bits[a] != bits[b])
        return 2 * (np.dot(bits, point) + pairs)

    def encoded() -> Vector:
        one_round = np.diag(np.exp(1j * tabulate(size, phase))) @ tensor([HADAMARD] * size)
        return np.linalg.matrix_power(one_round, rounds)[:, 0]

    return State(encoded)


FAMILIES = (
    Family("trotter", trotter, (2, 2, 3, 4)),
    Family("annealing", annealing, (2, 3, 4)),
    Family("qaoa", qaoa, (2, 3, 4, 5)),
    Family("layered-ansatz", layered_ansatz, (2, 3, 4)),
    Family("givens-ansatz", givens_ansatz, (2, 3, 4, 5)),
    Family("feature-map", feature_map, (2, 3, 4)),
)
