"""Takes modifiers off a gate, for the versions and importers that have none."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from qfuzz.program.expressions import arith
from qfuzz.program.form import Angle, Call, Control, Gate, Inverse, Op, is_fractional_power
from qfuzz.program.gates import GATES, ITSELF, NEGATED
from qfuzz.program.qasm.errors import Unwritable
from qfuzz.program.qasm.recipes import recipe
from qfuzz.program.qasm.vocabulary import words

_MOST_CONTROLS = 9  # the construction doubles with each
_MOST_REPEATS = 1_000
_CONTROLLED = {name: "c" + name for name in words("x y z h sx swap rx ry rz p u1 u3 cx")} | {
    "gphase": "p",
    "u": "cu3",
    "ccx": "c3x",
    "c3x": "c4x",
}


def unmodified(gate: Gate, known: frozenset[str]) -> Iterator[Op]:
    """One step towards no modifiers, exact in phase; what it gives may need further steps."""
    *outer, inner = gate.modifiers
    if isinstance(inner, Control):
        yield from _without_control(gate, known)
        return
    exponent = -1.0 if isinstance(inner, Inverse) else float(inner.exponent)
    if not exponent.is_integer() or abs(exponent) > _MOST_REPEATS:
        raise Unwritable(f"the power {exponent} needs gate modifiers")
    plain = replace(gate, modifiers=tuple(outer))
    if any(map(is_fractional_power, outer)):
        raise Unwritable("a fractional power needs gate modifiers")
    spec = GATES[gate.name]
    if spec.params == "a" and spec.inverse == NEGATED:  # a rotation
        angle = gate.params[0]
        yield replace(plain, params=(arith("neg", angle) if exponent == -1 else arith("*", exponent, angle),))
    elif spec.inverse == ITSELF or exponent >= 0:
        yield from [plain] * int(abs(exponent))
    else:
        yield Call(recipe(gate.name), gate.qubits, gate.params, gate.modifiers)


def _without_control(gate: Gate, known: frozenset[str]) -> Iterator[Op]:
    controls = [modifier for modifier in gate.modifiers if isinstance(modifier, Control)]
    values = tuple(value for control in controls for value in control.values)
    others = tuple(modifier for modifier in gate.modifiers if not isinstance(modifier, Control))
    if others:  # controls commute with inverses and whole powers
        yield replace(gate, modifiers=(Control(values), *others))
    elif 0 in values:
        flips = [Gate("x", (qubit,)) for qubit, value in zip(gate.qubits, values, strict=False) if not value]
        yield from (*flips, replace(gate, modifiers=_closed(len(values))), *flips)
    elif not values:
        yield replace(gate, modifiers=())
    elif gate.name == "gphase" or (_CONTROLLED.get(gate.name) in known and (len(values) == 1 or gate.name == "x")):
        yield from _absorbed(gate, len(values), known)
    elif gate.name == "p":
        yield from _phase(gate.qubits, gate.params[0])
    elif gate.name == "ry":
        half, flip = arith("/", gate.params[0], 2.0), Gate("x", gate.qubits, (), gate.modifiers)
        target = gate.qubits[-1:]
        yield from (Gate("ry", target, (half,)), flip, Gate("ry", target, (arith("neg", half),)), flip)
    else:
        yield Call(recipe(gate.name), gate.qubits, gate.params, gate.modifiers)


def _closed(count: int) -> tuple[Control, ...]:
    return (Control((1,) * count),) if count else ()


def _absorbed(gate: Gate, count: int, known: frozenset[str]) -> Iterator[Gate]:
    if gate.name != "x":
        yield Gate(_CONTROLLED[gate.name], gate.qubits, gate.params, _closed(count - 1))
    elif (name := {1: "cx", 2: "ccx"}.get(count, f"c{count}x")) in known:
        yield Gate(name, gate.qubits)
    else:
        turn = Gate("h", gate.qubits[-1:])
        yield from (turn, *_phase(gate.qubits, math.pi), turn)


def _phase(qubits: tuple[int, ...], angle: Angle) -> Iterator[Gate]:
    """A phase on the state of all ones, as a phase on each parity of the qubits, taken in Gray-code order."""
    if len(qubits) - 1 > _MOST_CONTROLS:
        raise Unwritable(f"more than {_MOST_CONTROLS} controls need gate modifiers")
    share = arith("/", angle, 2.0 ** (len(qubits) - 1))
    for count, target in enumerate(qubits):
        for step in range(1 << count):
            yield Gate("p", (target,), (arith("neg", share) if step % 2 else share,))
            if count:
                changed = min(((step + 1) & -(step + 1)).bit_length(), count) - 1
                yield Gate("cx", (qubits[changed], target))
