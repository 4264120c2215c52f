"""Turns what a subject wants into the choices for one program."""

from __future__ import annotations

import random

from qfuzz.generators.base import Request
from qfuzz.generators.objects import RECIPES
from qfuzz.generators.swarm import GROUPS, NO_AIM, Aim, group_features
from qfuzz.program.features import Feature as F
from qfuzz.program.features import Profile
from qfuzz.program.gates import GATES

_WIDEST = 11  # qubits; the reference decides programs of this width in some milliseconds


def _at_feature(rng: random.Random, profile: Profile, names: list[str]) -> Aim:
    """The feature comes with one of its groups, since a reset or a condition says little by itself."""
    feature = F(rng.choice(names))
    if feature is F.WIDE_GATES:
        wide = [name for name, spec in GATES.items() if spec.num_qubits > 2 and name in profile.gates]
        return _at_gates(rng, profile, wide) if wide else NO_AIM
    groups = [group for group in GROUPS if feature in (*group.certain, *group.optional)]
    company = group_features(rng, rng.choice(groups)) if groups else []
    return Aim(profile.features.intersection((feature, *company)))


def _at_object(rng: random.Random, profile: Profile, names: list[str]) -> Aim:
    name = rng.choice(names)
    features = [F.MATRIX_GATES if name == "unitary" else F.LIBRARY, *[F.RESET] * (name == "initialize")]
    return Aim(profile.features.intersection(features), objects=(name,))


def _at_gates(rng: random.Random, profile: Profile, names: list[str]) -> Aim:
    return Aim(gates=tuple(rng.sample(names, rng.randint(1, min(len(names), 5)))))


def draw_aim(rng: random.Random, request: Request) -> Aim:
    """Features, objects and gates are equally likely, so that one object is not lost among a dozen gates."""
    wants, profile = request.wants, request.profile
    if not wants:
        return NO_AIM
    offered = sorted(wants.names & profile.gates)
    kinds = [
        (_at_feature, sorted(wants.names & profile.features)),
        (_at_object, [name for name in offered if name in RECIPES]),
        (_at_gates, [name for name in offered if name in GATES and GATES[name].num_qubits]),
    ]
    aim = NO_AIM
    if kinds := [(draw, names) for draw, names in kinds if names]:
        draw, names = rng.choice(kinds)
        aim = draw(rng, profile, names)
    widths = range(max(wants.widths.start, 1), min(wants.widths.stop, _WIDEST + 1))
    return aim._replace(width=rng.choice(widths)) if widths else aim
