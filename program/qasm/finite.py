"""Finds the angles that have no value only once a gate's parameters or a loop's variable are filled in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from qfuzz.program.expressions import is_symbolic, substitute
from qfuzz.program.form import Angle, Arith, Call, For, Gate, Op, Symbol
from qfuzz.program.qasm.errors import Unsupported, past_limit
from qfuzz.program.qasm.limits import MAX_ANGLE, MAX_CHECKED_TERMS
from qfuzz.program.qasm.values import bounded
from qfuzz.program.walk import blocks_of


class AngleCheck:
    """Raises what evaluating would. A body that only adds and scales its symbols is bounded, and not expanded."""

    def __init__(self) -> None:
        self._gains: dict[int, float] = {}  # by the identity of a block
        self._passed: set[tuple[int, tuple[Angle, ...]]] = set()
        self._terms = 0

    def check(self, block: Iterable[Op], values: Mapping[str, Angle]) -> None:
        for op in block:
            self._terms += bool(values)
            if isinstance(op, Gate | Call):
                if op.params or isinstance(op, Call):
                    self._check_application(op, values)
            elif isinstance(op, For) and op.variable and op.values:
                largest = max(max(map(abs, op.values)), *map(self._gain, values.values()), 1.0)
                if self._block_gain(op.body) * largest > MAX_ANGLE:
                    for value in op.values:
                        self.check(op.body, {**values, op.variable: float(value)})
            else:
                for inner in blocks_of(op):
                    self.check(inner, values)
            if self._terms > MAX_CHECKED_TERMS:
                raise past_limit("terms in the angles of expanded gates and loops", MAX_CHECKED_TERMS)

    def _check_application(self, op: Gate | Call, values: Mapping[str, Angle]) -> None:
        params = op.params
        if values:
            for param in params:
                self._gain(param)  # counts the terms that substituting visits
            params = tuple(bounded(substitute(param, values)) for param in params)
        if any(isinstance(param, float) and abs(param) > MAX_ANGLE for param in params):
            raise Unsupported(f"past the limit of {MAX_ANGLE:g} on the size of an angle")
        largest = max([1.0, *map(self._gain, params)])
        if isinstance(op, Call) and self._block_gain(op.definition.body) * largest > MAX_ANGLE:
            key = id(op.definition), params
            if key not in self._passed:
                self._passed.add(key)
                self.check(op.definition.body, dict(zip(op.definition.params, params, strict=True)))

    def _block_gain(self, block: tuple[Op, ...]) -> float:
        if id(block) not in self._gains:
            self._gains[id(block)] = max([1.0, *map(self._op_gain, block)])
        return self._gains[id(block)]

    def _op_gain(self, op: Op) -> float:
        if isinstance(op, Gate | Call):
            own = max([1.0, *map(self._gain, op.params)])
            return own * self._block_gain(op.definition.body) if isinstance(op, Call) else own
        inner = max(map(self._block_gain, blocks_of(op)), default=1.0)
        return inner * max([1, *map(abs, op.values)]) if isinstance(op, For) else inner

    def _gain(self, angle: Angle) -> float:
        """How many times the largest symbol, or 1, the angle can be. Infinite where it may have no value."""
        if not isinstance(angle, Arith):
            return 1.0 if isinstance(angle, Symbol) else max(1.0, abs(angle))
        self._terms += 1
        gains, last = list(map(self._gain, angle.args)), angle.args[-1]
        if angle.op in ("+", "-", "neg", "abs", "sin", "cos", "atan"):
            return sum(gains)
        if angle.op == "*" and not all(map(is_symbolic, angle.args)):
            return math.prod(gains)
        if angle.op == "/" and not isinstance(last, Symbol | Arith):
            return gains[0] / min(1.0, abs(last))
        return math.inf
