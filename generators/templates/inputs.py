"""Input states whose amplitudes are known, and read-outs that show them."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Sequence

import numpy as np

from qfuzz.generators.templates.answers import HADAMARD, LazyVector, Outcomes, digits, sparse, tensor
from qfuzz.generators.templates.sketch import Sketch, Wires, layer, marked
from qfuzz.program.form import Barrier, Data, Gate
from qfuzz.program.library import flat


def prepare(sketch: Sketch, qubits: Wires) -> LazyVector:
    """Puts zeroed qubits in a basis, superposed or entangled state, and returns its amplitudes."""
    kinds = [_basis, _superposed, _entangled]
    if sketch.has_object("state_preparation", len(qubits)) and len(qubits) <= 3:
        kinds.append(_arbitrary)
    # After another part, the state that it left is usually input enough.
    state = (sketch.rng.choice(kinds) if sketch.fresh else _basis)(sketch, qubits)
    if sketch.chance():
        sketch.add(Barrier(qubits))
    return state


def read_out(sketch: Sketch, qubits: Wires, mixture: Callable[[], Sequence[tuple[float, LazyVector]]]) -> Outcomes:
    """Measures qubits that hold a mixture of states, some in the X basis so that phases show."""
    in_x = sketch.mask(len(qubits))
    sketch.add(*layer("h", marked(qubits, in_x)))
    turns = [HADAMARD if turned else np.eye(2) for turned in in_x]
    return Outcomes(
        sketch.measure(qubits),
        lambda: np.sum([weight * abs(tensor(turns) @ state()) ** 2 for weight, state in mixture()], axis=0),
    )


def _basis(sketch: Sketch, qubits: Wires) -> LazyVector:
    number = sketch.rng.getrandbits(len(qubits))
    sketch.add(*layer("x", marked(qubits, digits(number, len(qubits)))))
    return lambda: sparse(len(qubits), {number: 1})


def _one_qubit(sketch: Sketch, qubit: int) -> tuple[complex, complex]:
    polar, phase = math.pi / 2 if sketch.chance() else sketch.angle(), sketch.angle() if sketch.chance() else 0.0
    sketch.add(Gate("h", (qubit,)) if polar == math.pi / 2 else Gate("ry", (qubit,), (polar,)))
    if phase:
        sketch.add(Gate("p", (qubit,), (phase,)))
    return math.cos(polar / 2), cmath.rect(math.sin(polar / 2), phase)


def _superposed(sketch: Sketch, qubits: Wires) -> LazyVector:
    factors = [_one_qubit(sketch, qubit) for qubit in qubits]
    return lambda: tensor(map(np.array, factors))


def _entangled(sketch: Sketch, qubits: Wires) -> LazyVector:
    """A superposition of a basis state and its complement."""
    width = len(qubits)
    zero, one = _one_qubit(sketch, qubits[0])
    for index in range(1, width):
        sketch.gate("cx", sketch.rng.choice(qubits[:index]), qubits[index])
    number = sketch.rng.getrandbits(width)
    sketch.add(*layer("x", marked(qubits, digits(number, width))))
    return lambda: sparse(width, {number: zero, (1 << width) - 1 - number: one})


def _arbitrary(sketch: Sketch, qubits: Wires) -> LazyVector:
    state = np.array([complex(sketch.rng.gauss(), sketch.rng.gauss()) for _ in range(1 << len(qubits))])
    state /= np.linalg.norm(state)
    sketch.add(Gate("state_preparation", qubits, data=Data(amplitudes=flat(state))))
    return lambda: state
