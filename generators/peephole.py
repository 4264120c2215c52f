"""The peephole generator: a pattern that optimisers rewrite, or a near miss of one, in a little random context."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.generators import grammar, unitaries
from qfuzz.generators.angles import tiny_offset
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.patterns import PATTERNS, Pattern
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.scope import Scope
from qfuzz.generators.statements import draw_block
from qfuzz.generators.swarm import draw_declarations, draw_features, draw_swarm
from qfuzz.program.expressions import arith
from qfuzz.program.features import Profile
from qfuzz.program.form import Gate, Op, Program
from qfuzz.program.walk import qubits_of


def _near_miss(scope: Scope, ops: list[Op]) -> list[Op]:
    """One change after which the rewrite may no longer be allowed."""
    rng = scope.swarm.rng
    place = rng.randrange(len(ops))
    op = ops[place]
    change = rng.choice(("interrupt", "interrupt", "drop", "vary", "vary", "retarget"))
    if change == "interrupt" or not isinstance(op, Gate):
        changed = [op, *draw_block(scope.inner(qubits=sorted(qubits_of(ops)) or scope.qubits, measured=[]), 1)]
    elif change == "drop":
        changed = []
    elif change == "retarget":
        changed = [replace(op, qubits=scope.pick_qubits(len(op.qubits)))]
    elif op.params and rng.random() < 0.1:
        changed = [replace(op, params=(arith("+", op.params[0], tiny_offset(rng)), *op.params[1:]))]
    else:
        changed = [unitaries.relative(scope, op)]
    return [*ops[:place], *changed, *ops[place + 1 :]]


def _in_context(scope: Scope, patterns: list[Pattern]) -> list[Op]:
    rng = scope.swarm.rng
    ops = list(draw_block(scope, rng.choice((0, 0, 1, 2, 3))))
    for pattern in patterns:
        drawn = pattern.draw(scope)
        ops += _near_miss(scope, drawn) if drawn and rng.random() < 0.45 else drawn
    return [*ops, *draw_block(scope, rng.choice((0, 0, 0, 1, 2)))]


def _draw(rng: random.Random, profile: Profile) -> Program:
    usable = [pattern for pattern in PATTERNS if pattern.features <= profile.features]
    patterns = rng.choices(usable, [pattern.weight for pattern in usable], k=rng.choice((1, 1, 1, 2)))
    features = draw_features(rng, profile) if rng.random() < 0.5 else draw_declarations(rng, profile)
    features = features.union(*(pattern.features for pattern in patterns))
    num_qubits = max(rng.choice((1, 2, 2, 2, 3, 3, 3, 4)), *(pattern.min_qubits for pattern in patterns))
    swarm = draw_swarm(rng, profile, features, num_qubits)
    return grammar.build_program(swarm, lambda scope: _in_context(scope, patterns))


def generate(rng: random.Random, request: Request) -> Program:
    return first_fitting(lambda: _draw(rng, request.profile), request.profile) or grammar.generate(rng, request)


GENERATOR = Generator("peephole", "The patterns that optimisers rewrite, and their near misses", generate, share=0.2)
