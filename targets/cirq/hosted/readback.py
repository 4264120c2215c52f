"""A Cirq circuit in the neutral form."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from math import pi
from typing import Any

import cirq
import numpy as np
import sympy

from qfuzz.targets.cirq.hosted.toolkit import holds, is_spectator, rounds_of
from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.wire import complex_run, library_object, matrix_gate, node

WIDEST_AS_MATRIX = 7
WIDEST_TABLE = 8
MOST_REMEMBERED = 200

_POWERS = {
    type(gate): name
    for name, gates in {
        "xpow": (cirq.X, cirq.XPowGate(), cirq.rx(1)),
        "ypow": (cirq.Y, cirq.YPowGate(), cirq.ry(1)),
        "zpow": (cirq.Z, cirq.ZPowGate(), cirq.rz(1)),
        "hpow": (cirq.H,),
        "cxpow": (cirq.CNOT,),
        "czpow": (cirq.CZ,),
        "swappow": (cirq.SWAP,),
        "iswappow": (cirq.ISWAP,),
        "xxpow": (cirq.XX, cirq.ms(1)),
        "yypow": (cirq.YY,),
        "zzpow": (cirq.ZZ,),
        "ccxpow": (cirq.CCX,),
        "cczpow": (cirq.CCZ,),
    }.items()
    for gate in gates
}
_FIXED = {
    ("xpow", 1): "x",
    ("ypow", 1): "y",
    ("zpow", 1): "z",
    ("hpow", 1): "h",
    ("zpow", 0.5): "s",
    ("zpow", -0.5): "sdg",
    ("xpow", 0.5): "sx",
    ("xpow", -0.5): "sxdg",
    ("cxpow", 1): "cx",
    ("czpow", 1): "cz",
    ("swappow", 1): "swap",
    ("ccxpow", 1): "ccx",
}


_FUNCTIONS: dict[Any, Any] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Mod: operator.mod,
    sympy.floor: math.floor,
    sympy.And: lambda *terms: all(terms),
    sympy.Or: lambda *terms: any(terms),
    sympy.Not: operator.not_,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
}


def read(circuit: Any, wires: Sequence[Any], bits: Sequence[Any]) -> tuple[list[Any], int]:
    reader = _Reader(wires, bits)
    body = reader.block(circuit.all_operations())
    return body, reader.num_bits


def is_unchanging(op: Any) -> bool:
    """Cirq's operations are immutable, but a faulty pass could still write into an array that one holds."""
    inner = op.untagged
    if isinstance(inner, cirq.ClassicallyControlledOperation):
        return is_unchanging(inner._sub_operation)
    if isinstance(inner, cirq.CircuitOperation):
        return all(map(is_unchanging, inner.circuit.all_operations()))
    gate = getattr(inner.gate, "sub_gate", inner.gate)
    return gate is not None and not any(
        isinstance(field, np.ndarray) for field in getattr(gate, "__dict__", {}).values()
    )


def _by_identity(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Remembers results for the immutable objects that many outputs share. Cirq's own equality is under test."""
    results: dict[int, tuple[Any, Any]] = {}

    def remembered(value: Any) -> Any:
        if id(value) not in results:
            if len(results) > MOST_REMEMBERED:
                results.clear()
            results[id(value)] = value, function(value)  # holding the object keeps its id from being used again
        return results[id(value)][1]

    return remembered


_rounds_of = _by_identity(rounds_of)
_matrix_of = _by_identity(lambda value: cirq.unitary(value, None))


def _real(value: Any) -> float:
    try:
        return float(value)
    except TypeError as error:
        raise Unreadable(f"the parameter {value}") from error


def _evaluate(expression: Any, records: dict[str, tuple[int, ...]]) -> Any:
    """As `SympyCondition.resolve`, which is a thousand times slower."""
    if isinstance(expression, sympy.Indexed):
        return records[expression.base.name][int(expression.indices[0])]
    if expression.is_Symbol:
        return cirq.big_endian_bits_to_int(records[expression.name])
    if not expression.args:
        return float(expression) if expression.is_number else bool(expression)
    if expression.func not in _FUNCTIONS:
        raise Unreadable(f"the condition {expression}")
    return _FUNCTIONS[expression.func](*(_evaluate(argument, records) for argument in expression.args))


@functools.lru_cache(maxsize=1024)
def _table(condition: Any, keys: tuple[Any, ...], widths: tuple[int, ...], count: int) -> list[int]:
    """Whether the condition holds for each value of the digits, the first being the least significant."""
    table = []
    for value in range(1 << sum(widths)):
        digits = iter([value >> index & 1 for index in range(sum(widths))])
        rows = {key: tuple(next(digits) for _ in range(width)) for key, width in zip(keys, widths)}
        if isinstance(condition, cirq.SympyCondition):
            table.append(int(bool(_evaluate(condition.expr, {str(key): row for key, row in rows.items()}))))
        else:
            table.append(int(holds([condition], {key: [row] * count for key, row in rows.items()})))
    return table


def _has_bools(op: Any) -> bool:
    """`cirq.unitary` can take such control values for a mask, where the simulators take them for numbers."""
    return any(isinstance(value, bool) for row in op.control_values.expand() for value in row)


def _under_control(item: Any, controls: list[int], values: list[int]) -> Any:
    if isinstance(item, list):
        item = node("gate", name=item[0], qubits=item[1], params=item[2] if len(item) > 2 else [])
    modifiers = [node("control", values=values), *item.get("modifiers", ())]
    return {**item, "qubits": controls + item["qubits"], "modifiers": modifiers}


class _Reader:
    """A key whose records `bits` lists one by one has bits for each record; any other has bits for its latest."""

    def __init__(self, wires: Sequence[Any], bits: Sequence[Any]) -> None:
        self.wires = {wire: index for index, wire in enumerate(wires)}
        self.bits = {bit: index for index, bit in enumerate(bits) if bit is not None}
        self.num_bits = len(bits)
        self.itemised = {key for key, record, _ in self.bits if record >= 0}
        self.counts: dict[str, int] = {}
        self.widths: dict[str, int] = {}

    def block(self, ops: Iterable[Any]) -> list[Any]:
        return [item for op in ops for item in self.operation(op.untagged)]

    def operation(self, op: Any) -> list[Any]:
        try:
            qubits = [self.wires[qubit] for qubit in op.qubits]
        except KeyError:
            if is_spectator(op):
                return []
            raise Unreadable("an operation on both qubits and qudits") from None
        if isinstance(op, cirq.ClassicallyControlledOperation):
            body = self.block([op._sub_operation])
            for condition in op._conditions:
                body = [node("if", condition=self.condition(condition), body=body)]
            return body
        if isinstance(op, cirq.CircuitOperation):
            ops, until = _rounds_of(op)
            body = self.block(ops)
            if until is None:
                return body
            again = node("logic", op="not", args=[self.condition(until)])
            return [node("while", condition=again, body=body, body_first=True)]
        if isinstance(op, cirq.ControlledOperation) and (len(qubits) > 3 or op.gate is None or _has_bools(op)):
            settings = list(op.control_values.expand())
            body = self.block([op.sub_operation])
            if all(isinstance(item, list) or item["is"] == "gate" for item in body):
                controls = qubits[: len(op.controls)]
                return [_under_control(item, controls, list(map(int, row))) for row in settings for item in body]
        return self.gate(op, qubits)

    def gate(self, op: Any, qubits: list[int]) -> list[Any]:
        gate = op.gate
        kind = type(gate)
        if kind in _POWERS:
            exponent, shift = _real(gate.exponent), _real(gate.global_shift)
            fixed = None if shift else _FIXED.get((_POWERS[kind], exponent))
            return [[fixed, qubits] if fixed else [_POWERS[kind], qubits, [exponent * pi, shift]]]
        if kind is cirq.PhasedXZGate:
            exponents = gate.x_exponent, gate.z_exponent, gate.axis_phase_exponent
            return [["phased_xz", qubits, [_real(exponent) * pi for exponent in exponents]]]
        if kind is cirq.PhasedXPowGate:
            angles = [_real(gate.exponent) * pi, _real(gate.phase_exponent) * pi, _real(gate.global_shift)]
            return [["phased_xpow", qubits, angles]]
        if kind is cirq.MeasurementGate and not gate.confusion_map:
            self.counts[gate.key] = self.counts.get(gate.key, 0) + 1
            self.widths[gate.key] = len(qubits)
            bits = self.record(gate.key, -1)
            inverted = [bit for bit, flip in zip(bits, gate.full_invert_mask()) if flip]
            return [node("measure", qubits=qubits, bits=bits, inverted=inverted)]
        if kind is cirq.ResetChannel:
            return [node("reset", qubits=qubits)]
        if kind in (cirq.IdentityGate, cirq.WaitGate):
            return [["id", [qubit]] for qubit in qubits]
        if kind is cirq.StatePreparationChannel:
            return [library_object("initialize", qubits, amplitudes=complex_run(gate.state))]
        if kind is cirq.ControlledGate and len(qubits) > 3:
            split = gate.num_controls()
            inner = gate.sub_gate.on(*op.qubits[split:])
            return self.operation(cirq.ControlledOperation(op.qubits[:split], inner, gate.control_values))
        matrix_of = _matrix_of if is_unchanging(op) else lambda value: cirq.unitary(value, None)
        matrix = matrix_of(gate if type(op) is cirq.GateOperation else op) if len(qubits) <= WIDEST_AS_MATRIX else None
        if matrix is not None:
            return [matrix_gate(matrix, qubits)]
        parts = cirq.decompose_once(op, None)
        if parts is None:
            raise Unreadable(f"an operation of {kind.__name__} with no matrix and no decomposition")
        return self.block(parts)

    def record(self, key: str, index: int) -> list[int]:
        count = self.counts.get(key, 0)
        if not -count <= index < count:
            raise Unreadable(f"a control on record {index} of a key that has {count}")
        if key not in self.itemised and index % count != count - 1:
            raise Unreadable("a control on an overwritten record")
        bits = [(key, index % count if key in self.itemised else -1, digit) for digit in range(self.widths[key])]
        for bit in bits:
            if bit not in self.bits:
                self.bits[bit] = self.num_bits
                self.num_bits += 1
        return [self.bits[bit] for bit in bits]

    def condition(self, condition: Any) -> Any:
        keys, index = tuple(sorted(set(condition.keys))), getattr(condition, "index", -1)
        records = [self.record(str(key), index) for key in keys]
        digits = node("bits", bits=[bit for record in records for bit in record])
        if type(condition) is cirq.KeyCondition:
            return digits
        expression = getattr(condition, "expr", None)
        if isinstance(expression, sympy.Eq) and type(expression.lhs) is sympy.Symbol and expression.rhs.is_Integer:
            return node("logic", op="==", args=[node("bits", bits=records[0][::-1]), int(expression.rhs)])
        if len(digits["bits"]) > WIDEST_TABLE:
            raise Unreadable("a condition on many bits")
        table = _table(condition, keys, tuple(map(len, records)), abs(index) + 1)
        return node("logic", op="lookup", args=[digits, *table]) if keys else table[0]
