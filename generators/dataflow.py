"""The dataflow generator: a few bits that are read and rewritten again and again, between a few gates."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from qfuzz.generators import classical, grammar, unitaries
from qfuzz.generators.angles import draw_bindings
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.picking import pick
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.scope import Scope
from qfuzz.generators.statements import draw_block
from qfuzz.generators.swarm import draw_swarm
from qfuzz.program.expressions import COMPARISONS, bits_in, equals
from qfuzz.program.features import Feature as F
from qfuzz.program.features import Profile
from qfuzz.program.form import Assign, Bits, If, Logic, Op, Program, Register, Value
from qfuzz.program.walk import free_symbols

_CERTAIN = (F.IF, F.MEASURE, F.MID_MEASURE, F.REWRITTEN_BITS)
_OPTIONAL = (
    (0.55, (F.ASSIGN, F.EXPRESSIONS)),
    (0.1, (F.ASSIGN,)),
    (0.1, (F.EXPRESSIONS,)),
    (0.25, (F.NESTED_CONTROL,)),
    (0.12, (F.ELSE,)),
    (0.12, (F.RESET,)),
    (0.4, (F.SEVERAL_REGISTERS,)),
    (0.3, (F.JOINT_MEASURE,)),
    (0.12, (F.SUBCIRCUITS, F.CUSTOM_GATES)),
    (0.08, (F.SYMBOLS,)),
    (0.06, (F.BARRIER,)),
    (0.06, (F.LIBRARY,)),
    (0.06, (F.GLOBAL_PHASE,)),
)
_ENTANGLERS = ("cx", "cx", "cz")


@dataclass
class _Flow:
    """`style` is the one that most of the program's classical operations share."""

    scope: Scope
    rng: random.Random
    style: int
    conditions: list[Value] = field(default_factory=list)
    read: list[int] = field(default_factory=list)

    def draw_style(self) -> int:
        return self.style if self.rng.random() < 0.85 else self.rng.randrange(8)

    def bit_to_write(self) -> int:
        """Often one that was just read, so that the write has to wait for its readers."""
        return self.rng.choice(self.read[-4:] if self.read and self.rng.random() < 0.6 else self.scope.bits)

    def selection(self) -> tuple[int, ...]:
        """Several bits where there are several: a slice of the declared order, or any."""
        bits = sorted(set(classical.readable_bits(self.scope)))
        count = self.rng.randint(min(2, len(bits)), min(3, len(bits)))
        start = self.rng.randint(0, len(bits) - count)
        return tuple(bits[start : start + count] if self.rng.random() < 0.7 else self.rng.sample(bits, count))

    def formula(self, depth: int, bits: Iterator[int]) -> Value:
        """A Boolean function of the next few of these bits."""
        if depth <= 0:
            return Bits((next(bits),))
        operands = [self.formula(depth - 1, bits), self.formula(depth - self.rng.choice((1, 2, 2)), bits)]
        self.rng.shuffle(operands)
        return Logic(self.rng.choice("&|^^"), tuple(operands))

    def boolean(self) -> Value:
        roll = self.rng.random()
        if roll < 0.55:
            readable = sorted(set(classical.readable_bits(self.scope)))
            return self.formula(self.rng.randint(1, 2), itertools.cycle(self.rng.sample(readable, len(readable))))
        if roll < 0.75 and len(bits := self.selection()) > 1:
            return Logic(self.rng.choice(COMPARISONS), (Bits(bits), self.rng.getrandbits(len(bits))))
        return classical.expression(self.scope, 1, self.rng.randint(1, 2))

    def condition(self) -> Value:
        roll = self.rng.random()
        if self.conditions and self.rng.random() < 0.45:
            condition = self.rng.choice(self.conditions[-2:])
        elif roll < 0.2 and self.scope.has(F.EXPRESSIONS):
            condition = self.boolean()
        else:
            bits = self.selection() if roll > 0.75 else classical.tested_bits(self.scope, word_chance=0.2)
            condition = equals(bits, classical.likely_value(self.scope, bits))
        self.conditions.append(condition)
        self.read += bits_in(condition)
        return condition


def _gates(flow: _Flow) -> list[Op]:
    return [op for _ in range(flow.rng.choice((1, 1, 2))) for op in unitaries.gate(flow.scope)]


def _measurement(flow: _Flow) -> list[Op]:
    """Often after a flip or a change of basis, which a compiler may try to fold into it."""
    scope = flow.scope
    if not scope.spend_branchings(1):
        return []
    qubits = scope.pick_qubits(1)
    before = pick(scope, "x x y h h z s sx", *qubits) if flow.rng.random() < 0.35 else []
    return [*before, classical.measure_into(scope, qubits, (flow.bit_to_write(),))]


def _conditional(flow: _Flow, depth: int = 0) -> list[Op]:
    scope, rng = flow.scope, flow.rng
    if not classical.can_read(scope):
        return _measurement(flow)
    condition, roll = flow.condition(), rng.random()
    if roll < 0.5 and depth < 2 and scope.has(F.NESTED_CONTROL):
        body = [*_gates(flow)[: rng.getrandbits(1)], *_conditional(flow, depth + 1)]
    elif roll > 0.8:
        body = list(draw_block(scope.inner(in_control_flow=True, conditional=True), rng.choice((1, 1, 2))))
    else:
        body = _gates(flow)
    orelse = _gates(flow) if scope.has(F.ELSE) and rng.random() < 0.5 else []
    return [If(condition, tuple(body), tuple(orelse), flow.draw_style() if depth else scope.swarm.style())]


def _assignments(flow: _Flow) -> list[Op]:
    """A chain of them, in which a target is often among its own operands."""
    scope, rng = flow.scope, flow.rng
    if not scope.has(F.ASSIGN):
        return []
    if not (scope.has(F.EXPRESSIONS) and classical.can_read(scope)) or rng.random() < 0.25:
        return classical.assignment(scope)
    ops: list[Op] = []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):
        value = flow.boolean()
        operands = list(bits_in(value))
        target = rng.choice(operands) if rng.random() < 0.25 else flow.bit_to_write()
        ops.append(Assign((target,), value, flow.draw_style()))
        scope.written.add(target)
        flow.read += operands
    return ops


def _anything(flow: _Flow) -> list[Op]:
    return list(draw_block(flow.scope, 1))


_MOVES: dict[Callable[[_Flow], list[Op]], float] = {
    _gates: 4,
    _conditional: 4,
    _measurement: 2,
    _assignments: 3,
    _anything: 1.5,
}


def _body(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    flow = _Flow(scope, rng, rng.choice((0, 1, 1, rng.randrange(8))))
    ops: list[Op] = []
    # A bit that was never written is 0, which would leave most of a truth table untried.
    known = min(len(scope.bits), len(scope.qubits), rng.choice((0, 1, 2, 3, 3)))
    for qubit, bit in zip(scope.pick_qubits(known), rng.sample(scope.bits, known), strict=True):
        ops += [classical.measure_into(scope, (qubit,), (bit,))] if scope.spend_branchings(1) else []
    weights = [weight * rng.choice((0.2, 1, 1, 2)) for weight in _MOVES.values()]
    for move in rng.choices(list(_MOVES), weights, k=rng.randint(2, 7)):
        ops += move(flow)
    return ops + (classical.final_measurements(scope) if rng.random() < 0.4 else [])


def _draw(rng: random.Random, profile: Profile) -> Program:
    chosen = (feature for chance, features in _OPTIONAL if rng.random() < chance for feature in features)
    features = profile.features.intersection((*_CERTAIN, *chosen))
    swarm = draw_swarm(rng, profile, features, rng.choice((2, 2, 3, 3, 3, 4)))
    if (entangler := rng.choice(_ENTANGLERS)) in profile.gates and rng.random() < 0.6:
        swarm.alphabet += [entangler] * 2
    count = rng.choice((1, 2, 2, 3, 3, 3, 3, 4, 4, 5))
    flags = rng.randint(0, count - 1) if F.SEVERAL_REGISTERS in features else 0
    cregs = tuple(Register(name, size) for name, size in (("flag", flags), ("c", count - flags)) if size)
    swarm.namer.reserve(("q", "c", "flag", "theta"))
    scope = Scope.outermost(swarm, range(swarm.num_qubits), cregs, ["theta"] if F.SYMBOLS in features else [])
    body = tuple(_body(scope))
    bindings = draw_bindings(rng, free_symbols(body)) if scope.symbols else ()
    return grammar.perhaps_read_out(swarm, Program((Register("q", swarm.num_qubits),), cregs, body, bindings))


def generate(rng: random.Random, request: Request) -> Program:
    profile = request.profile
    program = first_fitting(lambda: _draw(rng, profile), profile) if profile.features.issuperset(_CERTAIN) else None
    return grammar.perhaps_redeclared(rng, profile, program) if program else grammar.generate(rng, request)


GENERATOR = Generator(
    "dataflow", "Conditions, measurements and assignments that share a few bits", generate, share=0.25
)
