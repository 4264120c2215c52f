"""The Fourier transform, and families that estimate a phase, an amplitude or an overlap."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import pi

import numpy as np
import scipy

from qfuzz.generators.templates.answers import Answer, Outcomes, State, Vector, fourier
from qfuzz.generators.templates.inputs import prepare
from qfuzz.generators.templates.sketch import Family, Sketch, Wires, layer
from qfuzz.generators.templates.spelling import pauli_rotation, scaled, under
from qfuzz.program.features import Feature
from qfuzz.program.form import Control, Gate, Inverse, Op, Power
from qfuzz.program.gates import pauli_matrix


def inverse_qft(qubits: Wires) -> Gate:
    return Gate("qft", qubits, modifiers=(Inverse(),))


def qft(sketch: Sketch, size: int) -> Answer:
    """The discrete Fourier transform of an input, or its inverse."""
    qubits = sketch.qubits(size)
    start = prepare(sketch, qubits)
    backwards = sketch.chance(0.3)
    sketch.add(sketch.routine([inverse_qft(qubits) if backwards else Gate("qft", qubits)]).call())
    return State(lambda: np.fft.fft(start(), norm="ortho") if backwards else fourier(start()))


def _estimate(sketch: Sketch, size: int, step: Sequence[Op], shortcut: Callable[[int], Gate]) -> Wires:
    """Phase estimation of `step`, whose powers `shortcut` gives as one gate. Returns the bits of the estimate."""
    counter = sketch.qubits(size)
    routine, use_shortcut = sketch.routine(step), sketch.chance()
    sketch.add(*layer("h", counter))
    for place, control in enumerate(reversed(counter)):
        if use_shortcut:
            sketch.add(under([control], [1], shortcut(2**place)))
        elif place and sketch.has(Feature.POWER):
            sketch.add(routine.call(Control(), Power(2.0**place), controls=(control,)))
        else:
            sketch.repeat(2**place, [routine.call(Control(), controls=(control,))])
    sketch.add(inverse_qft(counter))
    return sketch.measure(counter)


def _estimates_of(phase: float, size: int) -> Vector:
    """The Fejér kernel: how likely each estimate of an eigenphase is."""
    errors = phase / (2 * pi) - np.arange(2**size) / 2**size
    errors -= np.round(errors)
    return (np.sinc(2**size * errors) / np.sinc(errors)) ** 2


def phase_estimation(sketch: Sketch, size: int) -> Answer:
    """Estimates the eigenphases 0 and φ of a phase gate, in the proportion that the input holds them."""
    target = sketch.qubits(1)
    start = prepare(sketch, target)
    phase = 2 * pi * sketch.rng.randrange(1, 2**size) / 2**size if sketch.chance() else sketch.angle()
    angle = sketch.symbol(phase)
    bits = _estimate(sketch, size, [Gate("p", target, (angle,))], lambda k: Gate("p", target, (scaled(angle, k),)))
    return Outcomes(bits, lambda: abs(start()) ** 2 @ [_estimates_of(0, size), _estimates_of(phase, size)])


def amplitude_estimation(sketch: Sketch, size: int) -> Answer:
    """Estimates the amplitude sin(θ/2), whose Grover operator has the eigenphases ±θ."""
    target, theta = sketch.qubits(1), sketch.angle()
    angle = sketch.symbol(theta)
    load, reflect = sketch.routine([Gate("ry", target, (angle,))]), Gate("z", target)
    sketch.add(load.call())
    step: list[Op] = [reflect, load.call(Inverse()), reflect, load.call()]
    bits = _estimate(sketch, size, step, lambda k: Gate("ry", target, (scaled(angle, 2 * k),)))
    return Outcomes(bits, lambda: (_estimates_of(theta, size) + _estimates_of(-theta, size)) / 2)


def _interfere(sketch: Sketch, ops: Sequence[Op], expectation: Callable[[], complex], imaginary: bool) -> Answer:
    """Reads a part of <U> from the bias of a probe qubit that controls U."""
    probe = sketch.qubits(1)
    sketch.add(*layer("h", probe), *layer("sdg", probe if imaginary else ()))
    sketch.add(sketch.routine(ops).call(Control(), controls=probe), *layer("h", probe))
    part = np.imag if imaginary else np.real
    return Outcomes(sketch.measure(probe), lambda: (1 + np.array([1, -1]) * part(expectation())) / 2)


def swap_test(sketch: Sketch, size: int) -> Answer:
    """The probe reads 0 with probability (1 + |<a|b>|²) / 2."""
    left, right = sketch.qubits(size), sketch.qubits(size)
    a, b = prepare(sketch, left), prepare(sketch, right)
    swaps = [Gate("swap", pair) for pair in zip(left, right, strict=True)]
    return _interfere(sketch, swaps, lambda: abs(complex(np.vdot(a(), b()))) ** 2, imaginary=False)


def hadamard_test(sketch: Sketch, size: int) -> Answer:
    """The real or imaginary part of the expectation of a Pauli rotation."""
    qubits = sketch.qubits(size)
    start = prepare(sketch, qubits)
    letters, theta = "".join(sketch.rng.choices("XYZ", k=size)), sketch.angle()

    def expectation() -> complex:
        return complex(np.vdot(start(), scipy.linalg.expm(-0.5j * theta * pauli_matrix(letters)) @ start()))

    return _interfere(sketch, [pauli_rotation(letters, qubits, sketch.symbol(theta))], expectation, sketch.chance())


_MEASURES = frozenset({Feature.MEASURE})
FAMILIES = (
    Family("qft", qft, (2, 3, 3, 4, 5)),
    Family("phase-estimation", phase_estimation, (1, 2, 2, 3), _MEASURES),
    Family("amplitude-estimation", amplitude_estimation, (1, 2, 2, 3), _MEASURES),
    Family("swap-test", swap_test, (1, 1, 2), _MEASURES),
    Family("hadamard-test", hadamard_test, (1, 2, 3), _MEASURES),
)
