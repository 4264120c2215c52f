"""Families that prepare a named state or move one about."""

from __future__ import annotations

import cmath
import itertools
import math

import numpy as np

from qfuzz.generators.templates.answers import HADAMARD, Answer, State, Vector, sparse, tabulate
from qfuzz.generators.templates.inputs import prepare
from qfuzz.generators.templates.sketch import Family, Sketch, layer
from qfuzz.generators.templates.spelling import under
from qfuzz.program.form import Control, Data, Gate, Inverse


def random_edges(sketch: Sketch, size: int) -> list[tuple[int, int]]:
    """A random graph without isolated vertices, on at least two."""
    tree = [(sketch.rng.randrange(vertex), vertex) for vertex in range(1, size)]
    extra = [edge for edge in itertools.combinations(range(size), 2) if edge not in tree and sketch.chance(0.3)]
    edges = [(a, b) if sketch.chance() else (b, a) for a, b in tree + extra]
    sketch.rng.shuffle(edges)
    return edges


def ghz(sketch: Sketch, size: int) -> Answer:
    """(|0…0> + exp(iφ) |1…1>) / √2, spread along a random tree."""
    qubits = sketch.rng.sample(sketch.qubits(size), size)
    sketch.gate("h", qubits[0])
    fan_out = [Gate("cx", (sketch.rng.choice(qubits[:index]), qubits[index])) for index in range(1, size)]
    sketch.add(sketch.routine(fan_out).call())
    phase = sketch.angle() if sketch.chance() else 0.0
    if phase:
        sketch.add(Gate("p", (sketch.rng.choice(qubits),), (sketch.symbol(phase),)))
    return State(lambda: sparse(size, {0: 1, 2**size - 1: cmath.exp(1j * phase)}) / math.sqrt(2))


def w_state(sketch: Sketch, size: int) -> Answer:
    """One excitation, shared evenly."""
    qubits = sketch.rng.sample(sketch.qubits(size), size)
    sketch.gate("x", qubits[0])
    for index, (holder, taker) in enumerate(itertools.pairwise(qubits)):
        share = Gate("ry", (taker,), (2 * math.acos(math.sqrt(1 / (size - index))),))
        sketch.add(under([holder], [1], share), Gate("cx", (taker, holder)))
    return State(lambda: tabulate(size, lambda bits: sum(bits) == 1) / math.sqrt(size))


def graph_state(sketch: Sketch, size: int) -> Answer:
    """Each basis state has the sign (-1) ** (the number of edges within its ones)."""
    qubits, edges = sketch.qubits(size), random_edges(sketch, size)
    steps = [*(("h", (vertex,)) for vertex in range(size)), *(("cz", edge) for edge in edges)]
    if sketch.has_object("clifford", size) and sketch.chance():
        sketch.add(Gate("clifford", qubits, data=Data(gates=steps)))
    else:
        sketch.add(*(Gate(name, tuple(qubits[vertex] for vertex in vertices)) for name, vertices in steps))
    return State(lambda: tabulate(size, lambda x: (-1) ** sum(x[a] * x[b] for a, b in edges)) / 2 ** (size / 2))


def shuffle(sketch: Sketch, size: int) -> Answer:
    """A network of swaps that reorders the qubits of an input."""
    qubits = sketch.qubits(size)
    start = prepare(sketch, qubits)
    pattern, swaps = list(range(size)), []
    for a, b in random_edges(sketch, size):
        pattern[a], pattern[b] = pattern[b], pattern[a]
        swaps.append(Gate("swap", (qubits[a], qubits[b])))
    whole = sketch.has_object("permutation", size)
    sketch.add(*([Gate("permutation", qubits, data=Data(pattern=pattern))] if whole else swaps))
    return State(lambda: start().reshape((2,) * size).transpose(pattern).ravel())


def quantum_walk(sketch: Sketch, size: int) -> Answer:
    """A Hadamard walk on a cycle of 2 ** size sites."""
    (coin,), site = sketch.qubits(1), sketch.qubits(size)
    start = prepare(sketch, (coin, *site))
    carries = [under(site[i + 1 :], [1] * (size - 1 - i), Gate("x", (site[i],))) for i in range(size)]
    increment = sketch.routine(carries)
    forward = increment.call(Control((1,)), controls=(coin,))
    back = increment.call(Control((0,)), Inverse(), controls=(coin,))
    steps = sketch.rng.randint(1, 3)
    sketch.repeat(steps, [*layer("h", [coin]), forward, back])

    def walked() -> Vector:
        state = start().reshape(2, -1)
        for _ in range(steps):
            tails, heads = HADAMARD @ state
            state = np.array([np.roll(tails, -1), np.roll(heads, 1)])
        return state.ravel()

    return State(walked)


FAMILIES = (
    Family("ghz", ghz, (2, 3, 4, 5, 6)),
    Family("w-state", w_state, (2, 3, 4, 5)),
    Family("graph-state", graph_state, (2, 3, 4, 5)),
    Family("shuffle", shuffle, (2, 3, 4, 5)),
    Family("quantum-walk", quantum_walk, (1, 2, 2, 3)),
)
