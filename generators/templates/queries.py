"""Families that query a Boolean function in superposition."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import scipy

from qfuzz.generators.templates.answers import Answer, Outcomes, State, digits, sparse, tabulate
from qfuzz.generators.templates.sketch import Family, Sketch, Wires, layer, marked
from qfuzz.program.features import Feature
from qfuzz.program.form import Data, Gate, Op


def _phase_oracle(qubits: Wires, table: Sequence[int]) -> Gate:
    return Gate("phase_oracle", qubits, data=Data(table=table))


def _table(size: int, ones: Sequence[int]) -> list[int]:
    return [int(index in ones) for index in range(2**size)]


def grover(sketch: Sketch, size: int) -> Answer:
    """Each round turns the state by 2θ towards the solutions, where sin²θ is their share."""
    qubits, total = sketch.qubits(size), 2**size
    solutions = sketch.rng.sample(range(total), sketch.rng.randint(1, 2))
    table, rounds = _table(size, solutions), sketch.rng.randint(1, 2)
    hadamards = layer("h", qubits)
    diffusion = [*hadamards, _phase_oracle(qubits, _table(size, [0])), *hadamards]
    if sketch.has(Feature.GLOBAL_PHASE) and "gphase" in sketch.profile.gates:
        diffusion.append(Gate("gphase", (), (math.pi,)))
    sketch.add(*hadamards)
    sketch.repeat(rounds, [_phase_oracle(qubits, table), sketch.routine(diffusion).call()])
    turned = (2 * rounds + 1) * math.asin(math.sqrt(len(solutions) / total))
    good, bad = math.sin(turned) / math.sqrt(len(solutions)), math.cos(turned) / math.sqrt(total - len(solutions))
    return State(lambda: np.where(table, good, bad))


def _kick_back(sketch: Sketch, inputs: Wires, output: int, oracle: Sequence[Op]) -> Wires:
    sketch.gate("x", output)
    sketch.add(*layer("h", (*inputs, output)), sketch.routine(oracle).call(), *layer("h", inputs))
    return sketch.measure(inputs)


def deutsch_jozsa(sketch: Sketch, size: int) -> Answer:
    """Samples the Walsh spectrum of a function: all zeros if it is constant, and never if it is balanced."""
    inputs, (output,) = sketch.qubits(size), sketch.qubits(1)
    oracle: list[Op]
    if sketch.chance(0.2):
        table, oracle = [1] * 2**size, [Gate("x", (output,))]
    else:
        table = _table(size, sketch.rng.sample(range(2**size), 2 ** (size - 1)))
        oracle = [Gate("bit_oracle", (*inputs, output), data=Data(table=table))]
    bits = _kick_back(sketch, inputs, output, oracle)
    return Outcomes(bits, lambda: (scipy.linalg.hadamard(2**size) @ (1 - 2 * np.array(table)) / 2**size) ** 2)


def bernstein_vazirani(sketch: Sketch, size: int) -> Answer:
    """Reads the secret s of the function s · x."""
    inputs, (output,) = sketch.qubits(size), sketch.qubits(1)
    secret = sketch.rng.randrange(1, 2**size)
    oracle = [Gate("cx", (qubit, output)) for qubit in marked(inputs, digits(secret, size))]
    if sketch.has_object("linear_function", size + 1):
        rows = [*np.eye(size, size + 1, dtype=int).tolist(), [*digits(secret, size), 1]]
        oracle = [Gate("linear_function", (*inputs, output), data=Data(rows=rows))]
    return Outcomes(_kick_back(sketch, inputs, output, oracle), lambda: sparse(size, {secret: 1}))


def simon(sketch: Sketch, size: int) -> Answer:
    """Samples evenly the strings that are orthogonal to the period of a two-to-one function."""
    inputs, outputs = sketch.qubits(size), sketch.qubits(size)
    period = digits(sketch.rng.randrange(1, 2**size), size)
    pivot = sketch.rng.choice(marked(inputs, period))
    copy = [Gate("cx", pair) for pair in zip(inputs, outputs, strict=True)]
    fold = [Gate("cx", (pivot, output)) for output in marked(outputs, period)]
    sketch.add(*layer("h", inputs), sketch.routine(copy + fold).call(), *layer("h", inputs))
    bits = sketch.measure(inputs)
    return Outcomes(bits, lambda: tabulate(size, lambda y: np.dot(y, period) % 2 == 0) / 2 ** (size - 1))


def hidden_shift(sketch: Sketch, size: int) -> Answer:
    """Finds the shift of the bent function x · y + g(y), with one query to it and one to its dual x · y + g(x)."""
    left, right = sketch.qubits(size), sketch.qubits(size)
    qubits, shift = left + right, sketch.rng.getrandbits(2 * size)
    g = _table(size, [sketch.rng.getrandbits(size)])
    product = sketch.routine([Gate("cz", pair) for pair in zip(left, right, strict=True)]).call()
    hadamards, flips = layer("h", qubits), layer("x", marked(qubits, digits(shift, 2 * size)))
    sketch.add(*hadamards, *flips, product, _phase_oracle(right, g), *flips)
    sketch.add(*hadamards, product, _phase_oracle(left, g), *hadamards)
    return State(lambda: sparse(2 * size, {shift: 1}))


_MEASURES = frozenset({Feature.MEASURE})
FAMILIES = (
    Family("grover", grover, (2, 2, 3, 3, 4)),
    Family("deutsch-jozsa", deutsch_jozsa, (1, 2, 2, 3), _MEASURES),
    Family("bernstein-vazirani", bernstein_vazirani, (1, 2, 3, 4, 5), _MEASURES),
    Family("simon", simon, (1, 2, 2, 3), _MEASURES),
    Family("hidden-shift", hidden_shift, (1, 2, 2, 3)),
)
