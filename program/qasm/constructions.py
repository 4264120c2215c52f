"""Library objects in terms of gates, with the global phase wherever the object defines one."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from qfuzz.program.expressions import arith
from qfuzz.program.form import Angle, Control, Data, Definition, Gate, Symbol
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED, square
from qfuzz.program.qasm.errors import Unwritable

Construction: TypeAlias = Callable[[int, Data, Sequence[Angle]], Iterable[Gate]]
CONSTRUCTIONS: dict[str, Construction] = {}


def construction(name: str, width: int, data: Data) -> Definition:
    params = tuple(f"p{index}" for index in range(LIBRARY[name].num_params))
    symbols = tuple(map(Symbol, params))
    if name in MULTI_CONTROLLED:
        body: Iterable[Gate] = [_when(data["values"], MULTI_CONTROLLED[name], [width - 1], *symbols)]
    elif name in CONSTRUCTIONS:
        body = CONSTRUCTIONS[name](width, data, symbols)
    else:
        raise Unwritable(f"the library object {name!r} has no definition in OpenQASM")
    return Definition(f"{name}_gate", width, tuple(body), params)


def _constructs(function: Construction) -> Construction:
    CONSTRUCTIONS[function.__name__.lstrip("_")] = function
    return function


def _when(values: Sequence[int], name: str, targets: Sequence[int], *params: Angle) -> Gate:
    """The gate, where the leading qubits hold these values."""
    return Gate(name, (*range(len(values)), *targets), params, (Control(tuple(values)),) if values else ())


def _states(width: int) -> Iterator[tuple[int, ...]]:
    return itertools.product((0, 1), repeat=width)


def _one_qubit(values: Sequence[int], entries: Sequence[complex]) -> Iterator[Gate]:
    matrix = square(entries)
    phase = cmath.phase(np.linalg.det(matrix)) / 2
    top, bottom = matrix[:, 0] * cmath.exp(-1j * phase)
    first, second = cmath.phase(top), cmath.phase(bottom)
    angles = 2 * math.atan2(abs(bottom), abs(top)), second - first, -second - first
    yield _when(values, "u3", [len(values)], *angles)
    yield _when(values, "gphase", [], phase + first)


@_constructs
def _unitary(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    if width > 1:
        raise Unwritable("a matrix gate on several qubits has no definition in OpenQASM")
    return _one_qubit((), data["matrix"])


@_constructs
def _multiplexor(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    for values, matrix in zip(_states(width - 1), data["matrices"], strict=True):
        yield from _one_qubit(values, matrix)


@_constructs
def _multiplexed_rotation(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    for values, angle in zip(_states(width - 1), data["angles"], strict=True):
        yield _when(values, "r" + data["axis"], [width - 1], float(angle))


@_constructs
def _diagonal(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    phases = [float(phase) for phase in data["phases"]]
    for target in reversed(range(width)):
        for values, low, high in zip(_states(target), phases[::2], phases[1::2], strict=True):
            if high != low:
                yield _when(values, "p", [target], high - low)
        phases = phases[::2]
    yield Gate("gphase", (), (phases[0],))


@_constructs
def _phase_oracle(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return _diagonal(width, Data(phases=[math.pi * entry for entry in data["table"]]), ())


@_constructs
def _bit_oracle(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return [_when(values, "x", [width - 1]) for values in itertools.compress(_states(width - 1), data["table"])]


@_constructs
def _comparator(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    numbers = (sum(bit << place for place, bit in enumerate(values)) for values in _states(width - 1))
    return _bit_oracle(width, Data(table=[(number >= data["value"]) == data["geq"] for number in numbers]), ())


@_constructs
def _state_preparation(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    weights = np.abs(data["amplitudes"]) ** 2
    for target in range(width):
        halves = np.sqrt(weights.reshape(1 << target, 2, -1).sum(axis=2))
        for values, (low, high) in zip(_states(target), halves, strict=True):
            if high:
                yield _when(values, "ry", [target], 2 * math.atan2(high, low))
    yield from _diagonal(width, Data(phases=[cmath.phase(amplitude) for amplitude in data["amplitudes"]]), ())


@_constructs
def _uniform_superposition(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return _state_preparation(width, Data(amplitudes=[float(k < data["count"]) for k in range(1 << width)]), ())


@_constructs
def _permutation(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    held = list(range(width))
    for target, source in enumerate(data["pattern"]):
        if (place := held.index(source)) != target:
            held[target], held[place] = held[place], held[target]
            yield Gate("swap", (target, place))


@_constructs
def _linear_function(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    rows, steps = np.array(data["rows"], dtype=bool), []
    for column in range(width):
        if not rows[column, column]:
            pivot = column + int(rows[column:, column].argmax())
            rows[column] ^= rows[pivot]
            steps.append(Gate("cx", (pivot, column)))
        for row in range(width):
            if row != column and rows[row, column]:
                rows[row] ^= rows[column]
                steps.append(Gate("cx", (column, row)))
    return reversed(steps)


@_constructs
def _clifford(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return [Gate(name, tuple(qubits)) for name, qubits in data["gates"]]


@_constructs
def _pauli(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return [Gate(letter.lower(), (qubit,)) for qubit, letter in enumerate(data["letters"]) if letter != "I"]


@_constructs
def _pauli_rotation(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    letters = data["letters"]
    support = [qubit for qubit in range(width) if letters[qubit] != "I"]
    if not support:
        return [Gate("gphase", (), (arith("*", -0.5, params[0]),))]

    def turned(angle: float) -> list[Gate]:
        return [
            Gate("h", (qubit,)) if letters[qubit] == "X" else Gate("rx", (qubit,), (angle,))
            for qubit in support
            if letters[qubit] != "Z"
        ]

    ladder = [Gate("cx", pair) for pair in itertools.pairwise(support)]
    middle = Gate("rz", (support[-1],), (params[0],))
    return [*turned(math.pi / 2), *ladder, middle, *reversed(ladder), *turned(-math.pi / 2)]


@_constructs
def _pauli_evolution(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    for letters, coefficient in data["terms"]:
        yield from _pauli_rotation(width, Data(letters=letters), [arith("*", 2.0 * coefficient, params[0])])


@_constructs
def _nphasedx(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return [Gate("r", (qubit,), tuple(params)) for qubit in range(width)]


@_constructs
def _mcmt(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return [_when(data["values"], data["gate"], [target]) for target in range(len(data["values"]), width)]


@_constructs
def _qft(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    for target in range(width):
        yield Gate("h", (target,))
        for control in range(target + 1, width):
            yield Gate("cp", (control, target), (math.pi / 2 ** (control - target),))
    for qubit in range(width // 2):
        yield Gate("swap", (qubit, width - 1 - qubit))


@_constructs
def _phase_gradient(width: int, data: Data, params: Sequence[Angle]) -> Iterable[Gate]:
    return [Gate("p", (qubit,), (arith("/", params[0], 2.0**qubit),)) for qubit in range(width)]


def _increment(controls: Sequence[int], number: Sequence[int]) -> Iterator[Gate]:
    for place in reversed(range(len(number))):
        qubits = (*controls, *number[: place + 1])
        yield Gate("x", qubits, (), (Control((1,) * (len(qubits) - 1)),))


@_constructs
def _modular_adder(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    for place in range(width // 2):
        yield from _increment([place], range(width // 2 + place, width))


CONSTRUCTIONS["half_adder"] = _modular_adder  # its second number is one qubit longer


@_constructs
def _multiplier(width: int, data: Data, params: Sequence[Angle]) -> Iterator[Gate]:
    size = width // 4
    for first, second in itertools.product(range(size), repeat=2):
        yield from _increment([first, size + second], range(2 * size + first + second, width))
