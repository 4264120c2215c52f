"""Families that act on the results of their own measurements."""

from __future__ import annotations

import itertools
import math
from math import pi

import numpy as np

from qfuzz.generators.templates.answers import Answer, Outcomes, Vector, fourier, sparse
from qfuzz.generators.templates.inputs import prepare, read_out
from qfuzz.generators.templates.sketch import Family, Sketch, layer
from qfuzz.generators.templates.spelling import pauli_rotation, under
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature
from qfuzz.program.form import Bits, Break, For, Gate, If, Logic, Measure, Op, Reset, Switch, While
from qfuzz.program.gates import pauli_matrix


def _when(bit: int, *ops: Op) -> If:
    return If(equals([bit], 1), ops)


def _clear(sketch: Sketch, qubit: int, bit: int) -> Op:
    """Returns to |0> a qubit that was just measured into this bit."""
    return Reset((qubit,)) if sketch.has(Feature.RESET) and sketch.chance(0.7) else _when(bit, Gate("x", (qubit,)))


def teleportation(sketch: Sketch, size: int) -> Answer:
    """Sends a qubit, which may be entangled with a bystander, over `size` Bell pairs."""
    *bystander, holder = message = sketch.qubits(sketch.rng.randint(1, 2))
    start = prepare(sketch, message)
    bell = sketch.routine([Gate("h", (0,)), Gate("cx", (0, 1))])
    for _ in range(size):
        near, far = sketch.qubits(2)
        sketch.add(bell.on((near, far)).call(), Gate("cx", (holder, near)), Gate("h", (holder,)))
        x, z = Gate("x", (far,)), Gate("z", (far,))
        if sketch.chance():
            (phase,), (flip,) = sketch.measure([holder]), sketch.measure([near])
            sketch.add(_when(flip, x), _when(phase, z))
        else:
            sketch.add(Switch(Bits(sketch.measure([holder, near])), (((1,), (z,)), ((2,), (x,)), ((3,), (x, z)))))
        holder = far
    return read_out(sketch, (*bystander, holder), lambda: [(1.0, start)])


def measured_wire(sketch: Sketch, size: int) -> Answer:
    """Moves a qubit along a chain by one-bit teleportations, and undoes the parity of their phase flips at the end."""
    chain = sketch.qubits(size + 1)
    start = prepare(sketch, chain[:1])
    flips: list[int] = []
    for holder, taker in itertools.pairwise(chain):
        sketch.add(Gate("cx", (holder, taker)), Gate("h", (holder,)))
        flips += sketch.measure([holder])
    z = Gate("z", chain[-1:])
    if sketch.has(Feature.EXPRESSIONS):
        parity: Bits | Logic = Bits((flips[0],))
        for bit in flips[1:]:
            parity = Logic("^", (parity, Bits((bit,))))
        sketch.add(If(parity, (z,)))
    else:
        sketch.add(*(_when(bit, z) for bit in flips))
    return read_out(sketch, chain[-1:], lambda: [(1.0, start)])


def iterative_phase_estimation(sketch: Sketch, size: int) -> Answer:
    """Reads the eigenphase 0 or 2πk / 2 ** size of a phase gate with one probe, from the last digit to the first."""
    (probe,), target, bits = sketch.qubits(1), sketch.qubits(1), sketch.bits(size)
    start, k = prepare(sketch, target), sketch.rng.randrange(1, 2**size)
    for place, bit in enumerate(bits):
        if place:
            sketch.add(_clear(sketch, probe, bits[place - 1]))
        sketch.add(Gate("h", (probe,)), under([probe], [1], Gate("p", target, (pi * k / 2**place,))))
        sketch.add(*(_when(bits[known], Gate("p", (probe,), (-pi / 2 ** (place - known),))) for known in range(place)))
        sketch.add(Gate("h", (probe,)), Measure((probe,), (bit,)))
    return Outcomes(bits[::-1], lambda: abs(sparse(size, {0: start()[0], k: start()[1]})) ** 2)


def semiclassical_qft(sketch: Sketch, size: int) -> Answer:
    """Samples the Fourier transform with classical control in place of two-qubit gates."""
    qubits = sketch.qubits(size)
    start = prepare(sketch, qubits)
    bits: list[int] = []
    for index, qubit in enumerate(qubits):
        sketch.gate("h", qubit)
        bits += sketch.measure([qubit])
        later = enumerate(qubits[index + 1 :], start=1)
        if turns := [Gate("p", (other,), (pi / 2**distance,)) for distance, other in later]:
            sketch.add(_when(bits[-1], *turns))
    return Outcomes(tuple(bits[::-1]), lambda: abs(fourier(start())) ** 2)


def repeat_until_success(sketch: Sketch, size: int) -> Answer:
    """A gearbox: success applies cos²θ - i sin²θ P, and failure a quarter turn about P, which is undone."""
    data, (helper,), (failed,) = sketch.qubits(size), sketch.qubits(1), sketch.bits(1)
    start, letters = prepare(sketch, data), "".join(sketch.rng.choices("XYZ", k=size))
    # On any input, under one attempt in ten fails, so that the loops end soon.
    theta = sketch.rng.choice((0, pi / 2)) + sketch.rng.uniform(0.08, 0.22)
    paulis = [Gate("c" + letter.lower(), (helper, qubit)) for letter, qubit in zip(letters, data, strict=True)]
    gears = [*layer("ry", [helper], 2 * theta), Gate("sdg", (helper,)), *paulis, *layer("ry", [helper], -2 * theta)]
    gearbox, measure = sketch.routine(gears).call(), Measure((helper,), (failed,))
    undo, again = pauli_rotation(letters, data, pi / 2), equals([failed], 1)
    recover: list[Op] = [undo, Gate("x", (helper,))]
    tries = sketch.rng.randint(2, 3)
    retries = [_when(failed, *recover, gearbox, measure)] * (tries - 1)
    forms: list[tuple[float, list[Op]]] = []  # each with its most attempts
    if Measure not in sketch.profile.unconditional:
        forms.append((tries, [gearbox, measure, *retries, _when(failed, *recover)]))
    if sketch.has(Feature.FOR, Feature.BREAK, Feature.NESTED_CONTROL):
        leave = If(equals([failed], 0), (Break(),))
        forms.append((tries, [For(tuple(range(tries)), (gearbox, measure, leave, *recover))]))
    if sketch.has(Feature.RESET):
        clean = Reset((helper,))  # the odds above hold for a helper in |0> alone
        if sketch.has(Feature.WHILE):
            forms.append((math.inf, [gearbox, measure, While(again, (undo, clean, gearbox, measure))]))
        if sketch.has(Feature.REPEAT_UNTIL):
            forms.append((math.inf, [While(again, (clean, gearbox, under([helper], [1], undo), measure), True)]))
    if not forms:
        forms.append((1, [gearbox, measure, _when(failed, *recover)]))
    most, ops = sketch.rng.choice(forms)
    sketch.add(*ops)

    def turned() -> Vector:
        state = math.cos(theta) ** 2 * start() - 1j * math.sin(theta) ** 2 * pauli_matrix(letters) @ start()
        return state / np.linalg.norm(state)

    never = (math.sin(2 * theta) ** 2 / 2) ** most
    return read_out(sketch, data, lambda: [(1 - never, turned), (never, start)])


def repetition_code(sketch: Sketch, size: int) -> Answer:
    """Protects a qubit in `size` copies against a bit or phase error on one of them."""
    data, syndrome = sketch.qubits(size), sketch.bits(size - 1)
    start, error = prepare(sketch, data[:1]), sketch.rng.choice("xz")
    encode = sketch.routine([Gate("cx", (data[0], qubit)) for qubit in data[1:]])
    turn = layer("h", data if error == "z" else ())
    victim = (sketch.rng.choice(data),)
    noise = Gate(error, victim) if sketch.chance() else Gate("r" + error, victim, (sketch.symbol(sketch.angle()),))
    sketch.add(encode.call(), *turn, noise, *turn)
    shared = sketch.qubits(sketch.rng.randint(0, 1))
    for index, bit in enumerate(syndrome):
        (helper,) = shared or sketch.qubits(1)
        if shared and index:
            sketch.add(_clear(sketch, helper, syndrome[index - 1]))
        sketch.add(Gate("cx", (data[index], helper)), Gate("cx", (data[index + 1], helper)), Measure((helper,), (bit,)))
    # An error on a qubit trips the checks on either side of it.
    cases = [(((3 << index >> 1) % 2 ** (size - 1),), (Gate("x", (qubit,)),)) for index, qubit in enumerate(data)]
    sketch.add(Switch(Bits(syndrome), tuple(cases)), encode.call())
    decoded = read_out(sketch, data[:1], lambda: [(1.0, start)])
    copies = sketch.measure(data[1:])
    return Outcomes(decoded.bits + copies, lambda: np.kron(decoded.probabilities(), sparse(size - 1, {0: 1})))


_FEEDBACK = frozenset({Feature.MEASURE, Feature.MID_MEASURE, Feature.IF})
FAMILIES = (
    Family("teleportation", teleportation, (1, 1, 1, 2), _FEEDBACK),
    Family("measured-wire", measured_wire, (1, 2, 3), _FEEDBACK),
    Family("iterative-phase-estimation", iterative_phase_estimation, (2, 3, 4), _FEEDBACK),
    Family("semiclassical-qft", semiclassical_qft, (2, 3, 4), _FEEDBACK),
    Family("repeat-until-success", repeat_until_success, (1, 1, 2, 3), _FEEDBACK | {Feature.REWRITTEN_BITS}),
    Family("repetition-code", repetition_code, (3, 3, 3, 4), _FEEDBACK),
)
