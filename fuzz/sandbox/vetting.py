"""Accepting a program from a process that may have been taken over.

Targets turn programs into source that runs outside the sandbox, so nothing passes but numbers, words from fixed tables,
names made of letters and digits, and the literals that `program.native` admits.
"""

from __future__ import annotations

import dataclasses
import math
import random
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from qfuzz.program import codec, form, native, stored
from qfuzz.program.annotations import Rules, check_annotations
from qfuzz.program.expressions import ARITHMETIC, LOGIC, BadAngle
from qfuzz.program.form import Block, Data, Gate, Program
from qfuzz.program.gates import GATES
from qfuzz.program.library import square
from qfuzz.program.qasm import limits
from qfuzz.program.validate import InvalidProgram, validate
from qfuzz.program.walk import bind, free_symbols, num_controls

_NAME = re.compile(r"\w{1,80}(\[[0-9]{1,6}\])?")
_BINDING_ATTEMPTS = 40


def vetted(value: Any) -> Program:
    """The program in this JSON value, with values drawn for its symbols. Raises `InvalidProgram`."""
    try:
        program = codec.decode(value)
        check_annotations(program, Program, _RULES, 2 * limits.MAX_NESTING)
        if max(program.num_qubits, program.num_bits) > limits.MAX_WIRES:
            raise InvalidProgram(f"past the limit of {limits.MAX_WIRES:,} qubits or bits")
        program = dataclasses.replace(program, bindings=draw_bindings(program.body, 2))
        validate(program)
    except InvalidProgram:
        raise
    except ValueError as fault:
        raise InvalidProgram(f"malformed program ({fault})") from fault
    except (TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as fault:
        raise InvalidProgram(f"malformed program ({type(fault).__name__})") from fault
    return program


def draw_bindings(body: Block, count: int) -> tuple[Data, ...]:
    """Sets of values for the free symbols, at which every angle is defined. Raises `InvalidProgram`."""
    names, rng, bindings = free_symbols(body), random.Random(0), []
    if not names:
        return ()
    for attempt in range(_BINDING_ATTEMPTS):
        low, high = (0.05, 0.95) if attempt % 2 else (-math.pi, math.pi)  # the first suits log, sqrt and asin
        values = Data({name: rng.uniform(low, high) for name in names})
        try:
            bind(body, values)
        except BadAngle:
            continue
        bindings.append(values)
        if len(bindings) == count:
            return tuple(bindings)
    raise InvalidProgram("found no values for its symbols that make every angle a real number")


def _all(kind: type, items: Any, count: int) -> bool:
    return type(items) is tuple and len(items) == count and all(type(item) is kind for item in items)


def _are_bits(items: Any, count: int) -> bool:
    return _all(int, items, count) and set(items) <= {0, 1}


def _is_unitary(entries: Any, width: int) -> bool:
    if not _all(complex, entries, 4**width):
        return False
    matrix = square(entries)
    return np.allclose(matrix @ matrix.conj().T, np.eye(len(matrix)), rtol=0, atol=1e-8)


def _is_state(amplitudes: Any, width: int) -> bool:
    return _all(complex, amplitudes, 2**width) and bool(abs(np.linalg.norm(amplitudes) - 1) < 1e-8)


def _is_invertible(rows: Any, width: int) -> bool:
    is_square = _all(tuple, rows, width) and all(_are_bits(row, width) for row in rows)
    return is_square and width <= 16 and round(np.linalg.det(rows)) % 2 == 1


def _are_commuting_terms(terms: Any, width: int) -> bool:
    if not all(re.fullmatch(f"[IXYZ]{{{width}}}", text) and type(weight) is float for text, weight in terms):
        return False
    letters = np.array([list(text) for text, _ in terms])
    acts = letters != "I"
    commute = not any((((row != letters) & (row != "I") & acts).sum(axis=1) % 2).any() for row in letters)
    return commute and all(math.isfinite(weight) for _, weight in terms)


def _are_clifford_gates(gates: Any, width: int) -> bool:
    return all(
        name in ("h", "s", "sdg", "x", "y", "z", "cx", "cz", "swap")
        and _all(int, qubits, GATES[name].num_qubits)
        and len(set(qubits).intersection(range(width))) == len(qubits)
        for name, qubits in gates
    )


# The library objects that a harvest may hold, each with a test for every key of its data.
_OBJECTS: dict[str, dict[str, Callable[[Any, int], bool]]] = {
    "qft": {},
    "unitary": {"matrix": _is_unitary},
    "state_preparation": {"amplitudes": _is_state},
    "initialize": {"amplitudes": _is_state},
    "mcx": {"values": lambda values, width: _are_bits(values, width - 1)},
    "permutation": {"pattern": lambda order, width: _all(int, order, width) and sorted(order) == list(range(width))},
    "linear_function": {"rows": _is_invertible},
    "pauli_rotation": {"letters": lambda letters, width: bool(re.fullmatch(f"[IXYZ]{{{width}}}", letters))},
    "pauli_evolution": {"terms": _are_commuting_terms},
    "clifford": {"gates": _are_clifford_gates},
    "half_adder": {},
    "multiplier": {},
    "comparator": {"value": lambda value, width: type(value) is int, "geq": lambda geq, width: type(geq) is bool},
    "uniform_superposition": {"count": lambda count, width: type(count) is int and 1 < count <= 1 << width},
}


def _has_sound_data(gate: Gate) -> bool:
    if gate.name not in GATES and gate.name not in _OBJECTS:
        raise InvalidProgram(f"the unknown gate {gate.name}")
    tests = {} if gate.name in GATES else _OBJECTS[gate.name]
    width = len(gate.qubits) - num_controls(gate)
    return set(gate.data) == set(tests) and all(test(gate.data[key], width) for key, test in tests.items())


_RULES: Rules = {
    **stored.RULES,
    str: lambda text: _NAME.fullmatch(text) or text in ARITHMETIC or text in LOGIC,
    Gate: _has_sound_data,
    form.Logic: lambda value: (
        stored.RULES[form.Logic](value) and value.op != "lookup" and value.width <= limits.MAX_INTEGER_BITS
    ),
    form.Control: lambda control: control.values and set(control.values) <= {0, 1},
    form.Power: lambda power: abs(power.exponent) <= 4096,
    form.Delay: lambda delay: delay.unit in form.TIME_UNITS and delay.duration >= 0,
    form.Definition: lambda definition: not definition.opaque and native.is_sound(definition),
    Program: lambda program: True,  # its size is told apart, and its bindings are drawn anew
}
