"""What a transformation is."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from qfuzz.program.features import Profile
from qfuzz.program.form import Gate, Program
from qfuzz.program.wants import NO_WANTS, Wants
from qfuzz.transforms.relation import Relation

Rewritten: TypeAlias = tuple[Program, Relation] | None
Rewrite: TypeAlias = Callable[[Program, random.Random, Profile], Rewritten]

SAME = "same"
UP_TO_PHASE = "same up to phase"


@dataclass(frozen=True)
class Transform:
    """`rewrite` gives a follow-up with its exact relation, or None where the precondition does not hold.

    It takes all its randomness from its second argument. The profile is a hint: the caller drops a follow-up that does
    not fit it. A transformation of settings has no `rewrite`, since a campaign applies it to a compilation.
    `precondition` and `relation` are words for people. A campaign meets the precondition by putting the gates of
    `pattern` into a source, on any of its qubits, or else by drawing a source that has what it `wants`.
    """

    name: str
    family: str
    summary: str
    precondition: str
    relation: str
    rewrite: Rewrite | None = None
    weight: float = 1.0
    pattern: tuple[Gate, ...] = ()
    wants: Wants = NO_WANTS


class Family:
    """Collects a module's transformations. A function's name and docstring become the name and the summary."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.members: list[Transform] = []

    def add(
        self,
        precondition: str,
        relation: str = SAME,
        weight: float = 1.0,
        *,
        pattern: tuple[Gate, ...] = (),
        wants: str = "",
    ) -> Callable[[Rewrite], Rewrite]:
        needs = pattern, Wants(frozenset(wants.split()))

        def register(rewrite: Rewrite) -> Rewrite:
            name, summary = rewrite.__name__.replace("_", "-"), (rewrite.__doc__ or "").partition("\n")[0].rstrip(".")
            self.members.append(Transform(name, self.name, summary, precondition, relation, rewrite, weight, *needs))
            return rewrite

        return register
