"""Families that compute on numbers. A register's first qubit is its most significant."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from math import pi

from qfuzz.generators.templates.answers import Answer, State, digits, mapped
from qfuzz.generators.templates.estimation import inverse_qft
from qfuzz.generators.templates.inputs import prepare
from qfuzz.generators.templates.sketch import Family, Sketch, Wires, layer
from qfuzz.generators.templates.spelling import under
from qfuzz.program.form import Data, Gate, Op


def _object(name: str, *registers: Wires, **data: object) -> Gate:
    """Library objects take each number with its least significant qubit first."""
    return Gate(name, tuple(qubit for register in registers for qubit in reversed(register)), data=Data(data))


def _ripple(sketch: Sketch, a: Wires, b: Wires, carry_in: int, carry_out: Wires) -> Iterator[Op]:
    """Cuccaro's adder: majorities carry upwards, and are undone downwards leaving the sum in b."""
    majority = sketch.routine([Gate("cx", (2, 1)), Gate("cx", (2, 0)), Gate("ccx", (0, 1, 2))])
    unmajority = sketch.routine([Gate("ccx", (0, 1, 2)), Gate("cx", (2, 0)), Gate("cx", (0, 1))])
    columns = list(zip((carry_in, *a[:0:-1]), b[::-1], a[::-1], strict=True))
    yield from (majority.on(column).call() for column in columns)
    yield from (Gate("cx", (a[0], qubit)) for qubit in carry_out)
    yield from (unmajority.on(column).call() for column in reversed(columns))


def ripple_adder(sketch: Sketch, size: int) -> Answer:
    """a, b → a, a + b, with or without the last carry."""
    a, carry, b = sketch.qubits(size), sketch.qubits(sketch.rng.randint(0, 1)), sketch.qubits(size)
    start = prepare(sketch, a + b)
    name, sum_size = "half_adder" if carry else "modular_adder", size + len(carry)
    helper = sketch.qubits(0 if sketch.has_object(name, size + sum_size) else 1)
    sketch.add(*(_ripple(sketch, a, b, helper[0], carry) if helper else [_object(name, a, carry + b)]))

    def add(index: int) -> int:
        x, y = divmod(index, 2**size)
        return (x << sum_size | (x + y) % 2**sum_size) << len(helper)

    return State(lambda: mapped(start(), size + sum_size + len(helper), add))


def _add_in_phase(target: Wires, constant: int, controls: Wires) -> Iterator[Op]:
    """Adds a constant to a Fourier-transformed number, where all controls are 1."""
    for place, qubit in enumerate(reversed(target)):
        if turns := (constant << place) % 2 ** len(target):
            yield under(controls, [1] * len(controls), Gate("p", (qubit,), (2 * pi * turns / 2 ** len(target),)))


def fourier_adder(sketch: Sketch, size: int) -> Answer:
    """Draper's adder: a, b → a, b + a + constant. The register a may be short or missing."""
    a, b = sketch.qubits(sketch.rng.randint(0, size)), sketch.qubits(size)
    start = prepare(sketch, a + b)
    constant = 0 if a and sketch.chance() else sketch.rng.randrange(1, 2**size)
    phases = list(_add_in_phase(b, constant, ()))
    for place, control in enumerate(reversed(a)):
        phases += _add_in_phase(b, 2**place, (control,))
    sketch.add(Gate("qft", b), sketch.routine(phases).call(), inverse_qft(b))

    def add(index: int) -> int:
        x, y = divmod(index, 2**size)
        return x << size | (x + y + constant) % 2**size

    return State(lambda: mapped(start(), len(a) + size, add))


def multiplier(sketch: Sketch, size: int) -> Answer:
    """a, b, 0 → a, b, a · b, in full or cut to the size of a factor."""
    whole = size <= 2 and sketch.has_object("multiplier", 4 * size)  # a wider matrix is past the reference
    a, b = sketch.qubits(size), sketch.qubits(size)
    product = sketch.qubits(2 * size if whole or sketch.chance(0.3) else size)
    start = prepare(sketch, a + b)
    if whole:
        sketch.add(_object("multiplier", a, b, product))
    else:
        sketch.add(*layer("h", product))  # the Fourier transform of zero
        for (i, x), (j, y) in itertools.product(enumerate(reversed(a)), enumerate(reversed(b))):
            sketch.add(*_add_in_phase(product, 2 ** (i + j), (x, y)))
        sketch.add(inverse_qft(product))

    def multiply(index: int) -> int:
        x, y = divmod(index, 2**size)
        return index << len(product) | x * y % 2 ** len(product)

    return State(lambda: mapped(start(), 2 * size + len(product), multiply))


def comparator(sketch: Sketch, size: int) -> Answer:
    """Flags the numbers from a constant up, or those below it."""
    number, flag = sketch.qubits(size), sketch.qubits(1)
    start = prepare(sketch, number)
    value, geq = sketch.rng.randrange(1, 2**size), sketch.chance()
    if sketch.has_object("comparator", size + 1):
        sketch.add(_object("comparator", number, flag, value=value, geq=geq))
    else:
        # A smaller number agrees with the constant up to one of the constant's ones, and has a 0 there.
        bits = digits(value, size)
        below = [under(number[: i + 1], (*bits[:i], 0), Gate("x", flag)) for i in range(size) if bits[i]]
        sketch.add(sketch.routine([*below, *layer("x", flag if geq else ())]).call())
    return State(lambda: mapped(start(), size + 1, lambda x: x << 1 | ((x >= value) == geq)))


FAMILIES = (
    Family("ripple-adder", ripple_adder, (1, 1, 2, 2)),
    Family("fourier-adder", fourier_adder, (1, 2, 2, 3)),
    Family("multiplier", multiplier, (1, 1, 1, 2)),
    Family("comparator", comparator, (1, 2, 3, 4)),
)
