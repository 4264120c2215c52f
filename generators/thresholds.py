"""Programs that are large in one respect only, just past a size at which compilers change their method or format.

Such sizes are two digits in a name, the bits of a byte or a machine word, and the limits of searches and special cases.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace

from qfuzz.generators import grammar, statements, unitaries
from qfuzz.generators.angles import draw_bindings
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.objects import control_values
from qfuzz.generators.picking import commuting_run, pick, undone
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.scope import Scope
from qfuzz.generators.swarm import draw_swarm
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature as F
from qfuzz.program.features import Profile
from qfuzz.program.form import Control, Definition, For, Gate, If, Measure, Op, Program, Register, Symbol
from qfuzz.program.walk import free_symbols, remap

_ROTATIONS = "rx ry rz rz p rzz crz u"


def _scope(rng: random.Random, profile: Profile, width: int, *features: F) -> Scope:
    return Scope(draw_swarm(rng, profile, profile.features.intersection(features), width), range(width))


def _many_controls(rng: random.Random, profile: Profile) -> Program:
    count = rng.choice((4, 5, 5, 6, 7))
    inside = _scope(rng, profile, rng.choice((1, 1, 1, 2)))
    values = control_values(rng, count) if F.OPEN_CONTROL in profile.features else [1] * count
    cut = rng.choice((0, 0, rng.randrange(count)))
    controls = tuple(Control(tuple(part)) for part in (values[:cut], values[cut:]) if part)
    whole = replace(inside, qubits=range(count + len(inside.qubits) + rng.choice((0, 0, 1))))
    gates = [gate for gate in unitaries.gate(inside) if isinstance(gate, Gate)]
    body = [replace(gate, qubits=whole.pick_qubits(count + len(gate.qubits)), modifiers=controls) for gate in gates]
    return Program.of(len(whole.qubits), [*unitaries.stirred(whole, body), *body])


def _many_symbols(rng: random.Random, profile: Profile) -> Program:
    scope, count = _scope(rng, profile, rng.randint(1, 3)), rng.choice((11, 12, 17, 33))
    name = rng.choice(("v[{}]", "theta{}"))
    body: list[Op] = []
    for index in rng.choice((list(range(count)), rng.sample(range(count), count))):
        for gate in pick(scope, _ROTATIONS):
            body.append(replace(gate, params=(Symbol(name.format(index)), *gate.params[1:])))
        body += unitaries.gate(scope)[: rng.random() < 0.3]
    return replace(Program.of(len(scope.qubits), body), bindings=draw_bindings(rng, free_symbols(tuple(body))))


def _many_bits(rng: random.Random, profile: Profile) -> Program:
    """Only a few bits are written, among them the highest."""
    scope, count = _scope(rng, profile, rng.randint(2, 3)), rng.choice((9, 11, 17, 32, 33, 64, 65))
    written = [count - 1, *rng.sample(range(count - 1), len(scope.qubits) - 1)]
    body: list[Op] = [gate for qubit in scope.qubits for gate in pick(scope, "h h x ry", qubit)]
    body += [Measure((qubit,), (bit,)) for qubit, bit in enumerate(written)]
    for _ in range(rng.randint(0, 2)):
        bits = range(count) if rng.random() < 0.6 and not profile.measure_before_read else [rng.choice(written)]
        value = sum(1 << place for place, bit in enumerate(bits) if bit in written and rng.random() < 0.7)
        body.append(If(equals(bits, value), tuple(unitaries.gate(scope)), (), scope.swarm.style()))
    return Program.of(len(scope.qubits), body, count)


def _high_qubits(rng: random.Random, profile: Profile) -> Program:
    """A small program among idle qubits, in one register or in many. As text, 10 sorts before 2."""
    scope, count = _scope(rng, profile, rng.randint(2, 4)), rng.choice((11, 11, 12, 17))
    places = [count - 1, *rng.sample(range(2, count - 1), len(scope.qubits) - 1)]
    program = Program.of(count, remap(statements.draw_block(scope, rng.randint(2, 8)), rng.sample(places, len(places))))
    return replace(program, qregs=tuple(Register(f"q{n}", 1) for n in range(count))) if rng.random() < 0.4 else program


def _long_run(rng: random.Random, profile: Profile) -> Program:
    """Gates that cancel from further apart than a pass may look, or one block that is longer than it may take."""
    scope, count = _scope(rng, profile, rng.randint(1, 3)), rng.choice((11, 21, 33, 65, 101))
    axis = rng.choice("zzx")
    outer = commuting_run(scope, axis, 0, 1)
    middle = commuting_run(scope, axis, 0, count) if rng.random() < 0.5 else statements.draw_block(scope, count)
    return Program.of(len(scope.qubits), [*outer, *middle, *undone(scope, outer)])


def _deep_definitions(rng: random.Random, profile: Profile) -> Program:
    scope = _scope(rng, profile, rng.randint(1, 2), F.INVERSE)
    body = unitaries.gate(scope)
    for level in range(rng.choice((4, 6, 11, 12))):
        call = statements.call_of(scope, Definition(f"g{level}", len(scope.qubits), tuple(body)))
        body = [call, *unitaries.gate(scope)[: rng.getrandbits(1)]][:: rng.choice((1, -1))]
    return Program.of(len(scope.qubits), body)


def _many_rounds(rng: random.Random, profile: Profile) -> Program:
    scope = _scope(rng, profile, rng.randint(1, 2))
    values = tuple(range(rng.choice((0, 0, 1, -5)), rng.choice((11, 17, 33))))
    loop = For(values, statements.draw_block(scope, rng.randint(1, 3)), None, scope.swarm.style())
    return Program.of(len(scope.qubits), [*unitaries.gate(scope), loop])


# Each with the features that it needs. One that is named twice is drawn twice as often.
SIZES: tuple[tuple[Callable[[random.Random, Profile], Program], set[F]], ...] = (
    (_many_controls, {F.CONTROL, F.WIDE_GATES}),
    (_many_symbols, {F.SYMBOLS}),
    *[(_many_bits, {F.MEASURE})] * 2,
    *[(_high_qubits, {F.IDLE_QUBITS})] * 2,
    (_long_run, set()),
    (_deep_definitions, {F.CUSTOM_GATES}),
    (_many_rounds, {F.FOR}),
)


def generate(rng: random.Random, request: Request) -> Program:
    profile = request.profile
    draws = [draw for draw, features in SIZES if features <= profile.features]
    return first_fitting(lambda: rng.choice(draws)(rng, profile), profile) or grammar.generate(rng, request)


GENERATOR = Generator("thresholds", "Programs just past a size at which compilers change course", generate, share=0.025)
