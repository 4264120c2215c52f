"""Drawing measurements, conditions and well-typed classical expressions.

A value of width 1 is a Boolean and a wider one is an unsigned number. Comparisons and logic give width 1, the operands
of a bitwise or arithmetic operator have its width, and constants fit.
"""

from __future__ import annotations

from collections.abc import Sequence

from qfuzz.generators.scope import Scope
from qfuzz.program.expressions import COMPARISONS, equals
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Assign, Bits, Logic, Measure, Op, Value


def measure_into(scope: Scope, qubits: Sequence[int], bits: Sequence[int]) -> Measure:
    scope.measured.extend(bits)
    scope.written.update(bits)
    inverted = [bit for bit in bits if scope.swarm.rng.random() < 0.4] if scope.has(F.INVERTED_MEASURE) else []
    return Measure(tuple(qubits), tuple(bits), tuple(inverted))


def measurement(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    if not scope.registers or not scope.has(F.MEASURE):
        return []
    bits = rng.choice(scope.registers)
    if not (scope.has(F.JOINT_MEASURE) and len(bits) <= len(scope.qubits) and rng.random() < 0.5):
        bits = (rng.choice(bits),)
    if not scope.may_write(bits) or not scope.spend_branchings(len(bits)):
        return []
    return [measure_into(scope, scope.pick_qubits(len(bits)), bits)]


def final_measurements(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    bits = [bit for bit in scope.bits if scope.may_write((bit,))]
    count = min(len(bits), len(scope.qubits), scope.swarm.branchings + 1)
    if count and rng.random() < 0.35:
        count = rng.randint(1, count)
    in_order = rng.random() < 0.4
    qubits = scope.qubits[:count] if in_order else rng.sample(scope.qubits, count)
    bits = bits[:count] if in_order else rng.sample(bits, count)
    if count and scope.has(F.JOINT_MEASURE) and rng.random() < 0.7:
        return [measure_into(scope, qubits, bits)]
    return [measure_into(scope, (qubit,), (bit,)) for qubit, bit in zip(qubits, bits, strict=True)]


def readable_bits(scope: Scope) -> list[int]:
    """Mostly those that were measured, since the others are known to be 0."""
    if scope.swarm.profile.measure_before_read or (scope.measured and scope.swarm.rng.random() < 0.8):
        return scope.measured
    return scope.bits


def can_read(scope: Scope) -> bool:
    return bool(scope.measured if scope.swarm.profile.measure_before_read else scope.registers)


def _words(scope: Scope) -> list[tuple[int, ...]]:
    """The registers and variables that may be read whole."""
    if scope.swarm.profile.measure_before_read:
        return [bits for bits in scope.registers if all(bit in scope.measured for bit in bits)]
    return [*scope.registers, *scope.variables, *scope.variables]


def _one_bit(scope: Scope) -> tuple[int, ...]:
    flags = [bits for bits in _words(scope) if len(bits) == 1] if scope.variables else []
    rng = scope.swarm.rng
    return rng.choice(flags) if flags and rng.random() < 0.5 else (rng.choice(readable_bits(scope)),)


def tested_bits(scope: Scope, word_chance: float = 0.35) -> tuple[int, ...]:
    """One bit, a whole register or variable, or any selection of bits."""
    rng = scope.swarm.rng
    roll = rng.random()
    if roll < word_chance and (words := _words(scope)):
        return rng.choice(words)
    if roll > 0.88 and len(bits := sorted(set(readable_bits(scope)))) > 1:
        return tuple(rng.sample(bits, rng.randint(2, min(3, len(bits)))))
    return _one_bit(scope)


def draw_condition(scope: Scope) -> Value:
    rng = scope.swarm.rng
    if scope.has(F.EXPRESSIONS) and rng.random() < 0.7:
        return expression(scope, 1, rng.choice((1, 1, 2, 3)))
    bits = tested_bits(scope)
    return Bits(bits) if len(bits) == 1 and rng.random() < 0.15 else equals(bits, likely_value(scope, bits))


def likely_value(scope: Scope, bits: Sequence[int]) -> int:
    """Mostly one that the bits can hold here, since a fault in a branch that never runs cannot show."""
    value = scope.swarm.rng.getrandbits(len(bits))
    writable = sum(1 << place for place, bit in enumerate(bits) if bit in scope.written)
    return value & writable if scope.swarm.rng.random() < 0.85 else value


def expression(scope: Scope, width: int, depth: int) -> Value:
    """Always reads a bit. A width above 1 must be that of a register or variable that may be read."""
    return _boolean(scope, depth) if width == 1 else _number(scope, width, depth)


def _boolean(scope: Scope, depth: int) -> Value:
    rng = scope.swarm.rng
    if depth <= 0:
        return Bits(_one_bit(scope))
    numbers = [bits for bits in _words(scope) if len(bits) > 1]
    roll = rng.random()
    if numbers and roll < 0.5:
        width = len(rng.choice(numbers))
        left = _number(scope, width, depth - 1)
        if roll < 0.04:
            return Logic("!=", (left, 0))
        operands = (left, _operand(scope, width))
        return Logic(rng.choice(COMPARISONS), operands if rng.random() < 0.85 else operands[::-1])
    if roll > 0.95:
        bits = tested_bits(scope)
        return Logic("lookup", (Bits(bits), *(rng.getrandbits(1) for _ in range(1 << len(bits)))))
    op = rng.choice(("not", "not", "~", "and", "and", "or", "or", "&", "|", "^", "^", "==", "!="))
    first = _boolean(scope, depth - 1)
    return Logic(op, (first,) if op in ("not", "~") else (first, _boolean(scope, depth - rng.randint(1, 2))))


def _operand(scope: Scope, width: int) -> Value:
    return scope.swarm.rng.getrandbits(width) if scope.swarm.rng.random() < 0.7 else _number(scope, width, 0)


def _number(scope: Scope, width: int, depth: int) -> Value:
    rng = scope.swarm.rng
    if depth <= 0:
        word = Bits(rng.choice([bits for bits in _words(scope) if len(bits) == width or len(bits) > 1]))
        return word if len(word.bits) == width else Logic("cast", (word,), width)
    op = rng.choice(("~", "&", "&", "|", "^", "^", "<<", ">>", "+", "-", "*"))
    first = _number(scope, width, depth - 1)
    if op == "~":
        return Logic(op, (first,), width)
    return Logic(op, (first, rng.randint(0, width) if op in ("<<", ">>") else _operand(scope, width)), width)


def assignment(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    if not scope.registers:
        return []
    if scope.variables and rng.random() < 0.7:
        bits = rng.choice(scope.variables)
    else:
        bits = rng.choice(scope.registers) if rng.random() < 0.4 else (rng.choice(scope.bits),)
    if not scope.may_write(bits):
        return []
    value: Value = rng.getrandbits(len(bits))
    sources = [word for word in _words(scope) if len(word) == len(bits)]
    if can_read(scope) and (sources or len(bits) == 1) and rng.random() < 0.7:
        if scope.has(F.EXPRESSIONS):
            value = expression(scope, len(bits), rng.randint(0, 2))
        else:
            value = Bits(_one_bit(scope) if len(bits) == 1 else rng.choice(sources))
    scope.written.update(bits)
    return [Assign(bits, value, scope.swarm.style())]
