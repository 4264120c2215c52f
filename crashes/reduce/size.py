"""The one order of simplicity. Reduction takes a case only if it is smaller, so it always ends."""

from __future__ import annotations

import math

from qfuzz.program import form
from qfuzz.program.expressions import pi_multiple
from qfuzz.program.features import is_plain_name
from qfuzz.program.form import Angle, Block, Call, Gate, Op, Value
from qfuzz.program.gates import GATES
from qfuzz.program.walk import blocks_of, has_open_values, value_of
from qfuzz.targets.settings import Case

# Reduction turns each gate into the earliest of these that still fails, so that one bug tends to one shape.
PLAIN_GATES = ("x", "h", "z", "s", "t", "sx", "y", "rz", "rx", "ry", "cx", "cz", "swap", "crz", "rzz", "ccx")
_RANK = {name: rank for rank, name in enumerate(dict.fromkeys([*PLAIN_GATES, *GATES, "unitary"]))}
_WEIGHT = {form.Assign: 2, form.If: 2, form.For: 3, form.Switch: 4, form.While: 5}


def size_of(case: Case) -> tuple[float, ...]:
    program, settings = case.program, case.settings
    registers, device = program.qregs + program.cregs, settings.device
    return (
        len(settings.steps),
        *_block_size(program.body),
        program.num_qubits + program.num_bits,
        sum(1 + (register.kind != "register") + (not is_plain_name(register.name)) for register in registers),
        sum(1 + (not is_plain_name(name)) for values in program.bindings for name in values),
        sum(len(step.options) for step in settings.steps),
        0 if device is None else 1 + device.num_qubits + len(device.basis) + len(device.options) + device.directed,
        0 if device is None or device.edges is None else 1 + len(device.edges),
    )


def _block_size(block: Block) -> tuple[int, int, float]:
    """Operations (a call counts its body, so inlining shrinks it), the rank of their gates, and their details."""
    count, rank, detail = 0, 0, 0.0
    for op in block:
        count += _WEIGHT.get(type(op), 1)
        if isinstance(op, Gate):
            rank += _RANK.get(op.name, len(_RANK)) + 2 * len(_RANK) * len(op.modifiers)
        elif isinstance(op, Call):
            rank += 2 * len(_RANK) * len(op.modifiers)
        elif isinstance(op, form.Measure | form.Reset | form.Assign | form.Barrier | form.Delay):
            rank += len(PLAIN_GATES)
        detail += _detail(op)
        for inner in (op.definition.body,) if isinstance(op, Call) else blocks_of(op):
            inner_count, inner_rank, inner_detail = _block_size(inner)
            count, rank, detail = count + inner_count, rank + inner_rank, detail + inner_detail
    return count, rank, detail


def _detail(op: Op) -> float:
    detail = 3.0 * len(getattr(op, "qubits", ())) + len(getattr(op, "bits", ())) + len(getattr(op, "tags", ()))
    detail += bool(getattr(op, "style", 0)) + len(getattr(op, "inverted", ())) + len(blocks_of(op))
    if isinstance(op, Gate | Call):
        detail += sum(map(angle_size, op.params))
        detail += sum(0 in modifier.values for modifier in op.modifiers if isinstance(modifier, form.Control))
        detail += sum(map(form.is_fractional_power, op.modifiers))
    detail += has_open_values(op)
    if isinstance(op, Call):
        detail += (not is_plain_name(op.definition.name)) + len(op.definition.params)
    if isinstance(op, form.For):
        detail += len(op.values) + (op.variable is not None)
    value = value_of(op)
    return detail + (0 if value is None else _value_size(value))


def angle_size(angle: Angle) -> float:
    if isinstance(angle, form.Symbol):
        return 20
    if isinstance(angle, form.Arith):
        return 20 + sum(map(angle_size, angle.args))
    fraction = pi_multiple(angle)
    if fraction is not None:
        return min(9, math.log2(fraction.denominator) + math.log2(1 + abs(fraction.numerator)) + (angle < 0) / 2)
    return 10 + len(repr(angle)) / 4


def _value_size(value: Value) -> float:
    if isinstance(value, form.Logic):
        return (1 if value.op == "==" else 4) + sum(map(_value_size, value.args))
    return len(value.bits) if isinstance(value, form.Bits) else 0.1 * min(value.bit_length(), 4)
