"""Proposals for one operation: what might stand in its place. The reducer decides."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from math import pi

import numpy as np

from qfuzz.crashes.reduce.size import PLAIN_GATES
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.reference import unitary_of
from qfuzz.program import form
from qfuzz.program.expressions import equals, is_symbolic
from qfuzz.program.form import Angle, Bits, Block, Call, Data, Gate, Logic, Op, Program, Value
from qfuzz.program.gates import GATES
from qfuzz.program.library import MULTI_CONTROLLED, flat
from qfuzz.program.walk import bind, blocks_of, has_open_values, inline, num_controls, value_of, with_value

STYLED = (Gate, Call, form.Assign, form.If, form.For)


def unwrapped(op: Op) -> Iterator[Block]:
    """The operation without its block, definition or modifiers."""
    if isinstance(op, Call) and (body := inline(op)) is not None:
        yield body
    if isinstance(op, form.For) and op.variable and op.values:
        yield bind(op.body, {op.variable: float(op.values[-1])})
    yield from filter(None, blocks_of(op))
    if isinstance(op, form.While):
        yield (form.If(op.condition, op.body),)
    elif isinstance(op, form.For):
        yield from ((replace(op, values=values),) for values in (op.values[:1], op.values[:2], op.values[-1:]))
        yield (replace(op, variable=None),)
    elif isinstance(op, form.If) and op.orelse:
        yield (replace(op, body=op.orelse, orelse=()),)
    elif isinstance(op, form.Switch):
        for index, (values, case_body) in enumerate(op.cases):
            if isinstance(op.subject, Bits):
                yield (form.If(equals(op.subject.bits, values[0]), case_body),)
            yield (replace(op, cases=op.cases[:index] + op.cases[index + 1 :]),)
    elif isinstance(op, form.Assign) and len(op.bits) == 1:  # it may serve only to set the bit
        yield (form.Measure((0,), op.bits),)
    elif isinstance(op, Gate | Call):
        for simpler in _fewer_modifiers(op):
            yield (simpler,)
            if not simpler.qubits:  # a bare phase is mostly written as an attribute, and not as an operation
                yield (replace(simpler, style=2),)


def _fewer_modifiers(op: Gate | Call) -> Iterator[Gate | Call]:
    start = 0
    for index, modifier in enumerate(op.modifiers):
        before, after = op.modifiers[:index], op.modifiers[index + 1 :]
        values = modifier.values if isinstance(modifier, form.Control) else ()
        yield replace(op, modifiers=before + after, qubits=op.qubits[:start] + op.qubits[start + len(values) :])
        if len(values) > 1:
            fewer = (*before, form.Control(values[1:]), *after)
            yield replace(op, modifiers=fewer, qubits=op.qubits[:start] + op.qubits[start + 1 :])
        if form.is_fractional_power(modifier):
            yield from (replace(op, modifiers=(*before, form.Power(whole), *after)) for whole in (2, 3))
        if 0 in values:
            yield replace(op, modifiers=(*before, form.Control((1,) * len(values)), *after))
        start += len(values)
    if isinstance(op, Gate) and op.name in MULTI_CONTROLLED and len(op.data["values"]) > 1 and not op.modifiers:
        yield replace(op, qubits=op.qubits[1:], data=Data(values=op.data["values"][1:]))
    if isinstance(op, Gate) and has_open_values(op):
        yield replace(op, data=Data(op.data, values=(1,) * len(op.data["values"])))


def plain_stand_ins(op: Op) -> Iterator[Gate]:
    """Each plain gate that fits on the operation's qubits."""
    if isinstance(op, form.Measure | form.Reset | form.Barrier | form.Delay):
        op = Gate("x", op.qubits[:1])
    if not isinstance(op, Gate | Call):
        return
    controls, operands = op.qubits[: num_controls(op)], op.qubits[num_controls(op) :]
    for name in PLAIN_GATES:
        spec = GATES[name]
        params = (op.params[0] if op.params else pi / 4,) if spec.params else ()
        for qubits in itertools.islice(itertools.combinations(operands[::-1], spec.num_qubits), 3):
            yield Gate(name, controls + qubits[::-1], params, op.modifiers, tags=op.tags, style=op.style)


def by_matrix(op: Op) -> Iterator[Block]:
    if isinstance(op, Gate | Call) and (matrix := as_matrix_gate(op)) is not None:
        yield (matrix,)


def as_matrix_gate(op: Gate | Call) -> Gate | None:
    """The operation by its matrix, made unitary outside its domain."""
    width = len(op.qubits)
    if not 0 < width <= 5 or any(map(is_symbolic, op.params)) or (isinstance(op, Call) and op.bits):
        return None
    try:
        left, _, right = np.linalg.svd(unitary_of(Program.of(width, [replace(op, qubits=tuple(range(width)))])))
    except Undecided:
        return None
    matrix = left @ right
    matrix.real[abs(matrix.real) < 1e-14] = 0
    matrix.imag[abs(matrix.imag) < 1e-14] = 0
    return Gate("unitary", op.qubits, data=Data(matrix=flat(matrix)))


def plainer_details(op: Op) -> Iterator[Block]:
    if isinstance(op, STYLED) and op.style:
        yield (replace(op, style=0),)
    if isinstance(op, Gate | Call):
        if op.tags:
            yield (replace(op, tags=()),)
        for index, param in enumerate(op.params):
            for angle in plainer_angles(param):
                yield (replace(op, params=(*op.params[:index], angle, *op.params[index + 1 :])),)
    elif isinstance(op, form.Measure):
        yield (replace(op, inverted=()),)
        for qubit, bit in zip(op.qubits, op.bits, strict=True):
            yield (form.Measure((qubit,), (bit,), (bit,) if bit in op.inverted else ()),)
    elif isinstance(op, form.Reset | form.Barrier | form.Delay):
        yield from ((replace(op, qubits=tuple(q for q in op.qubits if q != gone)),) for gone in op.qubits)
    if (value := value_of(op)) is not None:
        yield from ((with_value(op, simpler),) for simpler in _plainer_values(value))


def plainer_angles(angle: Angle) -> Iterator[Angle]:
    yield from (0.0, pi, pi / 2, -pi / 2, pi / 4, 0.5)
    if isinstance(angle, form.Arith):
        yield from angle.args
    elif not isinstance(angle, form.Symbol):
        yield from (round(angle * 4 / pi) * pi / 4, angle % (2 * pi), round(angle, 1), float(f"{angle:.3g}"))


def _plainer_values(value: Value) -> Iterator[Value]:
    if isinstance(value, Bits) and len(value.bits) > 1:
        yield from (Bits((bit,)) for bit in value.bits)
    if not isinstance(value, Logic):
        return
    for index, arg in enumerate(value.args[:3]):
        if isinstance(arg, Bits):
            yield from (equals([bit], constant) for bit in arg.bits for constant in (0, 1))
        if not isinstance(arg, int):
            yield arg
        for simpler in (0, 1) if isinstance(arg, int) else _plainer_values(arg) if isinstance(arg, Logic) else ():
            yield replace(value, args=(*value.args[:index], simpler, *value.args[index + 1 :]))
