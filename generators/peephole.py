"""The peephole generator: a pattern that optimisers rewrite, or a near miss of one, in a little random context."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from qfuzz.generators import grammar, unitaries
from qfuzz.generators.aim import draw_aim
from qfuzz.generators.angles import tiny_offset
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.frames import BARE, FRAMES, Frame
from qfuzz.generators.patterns import PATTERNS, Pattern
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.scope import Scope
from qfuzz.generators.statements import draw_block
from qfuzz.generators.swarm import Aim, draw_declarations, draw_features, draw_swarm
from qfuzz.program.expressions import arith
from qfuzz.program.features import Feature as F
from qfuzz.program.features import Profile
from qfuzz.program.form import Gate, Op, Program
from qfuzz.program.walk import qubits_of

Row = TypeVar("Row", Pattern, Frame)
_AIMED = 6  # how much likelier a pattern or frame is that has a feature which the subject wants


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


def _perhaps_missed(pattern: Pattern, scope: Scope) -> list[Op]:
    drawn = pattern.draw(scope)
    return _near_miss(scope, drawn) if drawn and scope.swarm.rng.random() < 0.45 else drawn


def _in_context(scope: Scope, patterns: list[Pattern], frame: Frame) -> list[Op]:
    rng = scope.swarm.rng
    ops = list(draw_block(scope, rng.choice((0, 0, 1, 2, 3))))
    for pattern in patterns:
        ops += (frame if pattern.fits_frames else BARE).place(
            scope, partial(_perhaps_missed, pattern), pattern.min_qubits
        )
    return [*ops, *draw_block(scope, rng.choice((0, 0, 0, 1, 2)))]


def _choose(rng: random.Random, rows: Sequence[Row], profile: Profile, aim: Aim, count: int) -> list[Row]:
    usable = [row for row in rows if row.features <= profile.features]
    return rng.choices(usable, [row.weight * (_AIMED if row.features & aim.features else 1) for row in usable], k=count)


def _draw(rng: random.Random, profile: Profile, aim: Aim) -> Program:
    patterns = _choose(rng, PATTERNS, profile, aim, rng.choice((1, 1, 1, 2)))
    (frame,) = _choose(rng, FRAMES, profile, aim, 1) if patterns[0].fits_frames else (BARE,)
    features = (
        draw_features(rng, profile)
        if rng.random() < (0.5 if frame is BARE else 0.2)
        else draw_declarations(rng, profile)
    )
    features |= profile.features.intersection([feature for feature in frame.optional if rng.random() < 0.5])
    features = features.union(aim.features, frame.features, *(pattern.features for pattern in patterns))
    least = max(pattern.min_qubits for pattern in patterns) + (F.CONTROL in frame.features)
    num_qubits = max(aim.width or rng.choice((1, 2, 2, 2, 3, 3, 3, 4)), least)
    swarm = draw_swarm(rng, profile, features, num_qubits, aim)
    return grammar.build_program(swarm, lambda scope: _in_context(scope, patterns, frame))


def generate(rng: random.Random, request: Request) -> Program:
    profile = request.profile
    return first_fitting(lambda: _draw(rng, profile, draw_aim(rng, request)), profile) or grammar.generate(rng, request)


GENERATOR = Generator(
    "peephole", "The patterns that optimisers rewrite, and their near misses", generate, share=0.2, aims=True
)
