"""Chains of transformations: drawing one, replaying it, and shortening it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qfuzz.generators.objects import PARTIAL
from qfuzz.generators.rules import count_branchings, fits, partial_objects_are_defined
from qfuzz.program.features import EVERYTHING, Profile, features_of, gate_names
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops, qubits_of, remap
from qfuzz.transforms.base import Transform
from qfuzz.transforms.editing import Edit, edit_somewhere
from qfuzz.transforms.registry import program_transforms, transforms
from qfuzz.transforms.relation import Relation

LONGEST_CHAIN = 4
TRIES_PER_LINK = 12
# How far a follow-up may outgrow its source, since each qubit or branching doubles the cost of judging it.
MORE_QUBITS, MORE_BRANCHINGS, MORE_OPS = 3, 6, 60


class Link(NamedTuple):
    """Each link has its own seed, so that a chain can be replayed without some of its links."""

    name: str
    seed: int


@dataclass(frozen=True)
class FollowUp:
    source: Program
    program: Program
    relation: Relation
    chain: tuple[Link, ...] = ()

    @staticmethod
    def of(source: Program) -> FollowUp:
        return FollowUp(source, source, Relation.same(source))

    @property
    def names(self) -> list[str]:
        return [link.name for link in self.chain]

    def then(self, link: Link, profile: Profile = EVERYTHING) -> FollowUp | None:
        """None where the transformation does not apply, or its result does not fit the profile."""
        rewrite = transforms()[link.name].rewrite
        rewritten = rewrite(self.program, random.Random(link.seed), profile) if rewrite else None
        if rewritten is None or rewritten[0] == self.program:
            return None
        program, relation = rewritten
        if not fits(program, profile) or not self._stays_small(program):
            return None
        if gate_names(program) & PARTIAL and _is_defined(self.program) and not _is_defined(program):
            return None
        return FollowUp(self.source, program, self.relation.then(relation), (*self.chain, link))

    def _stays_small(self, program: Program) -> bool:
        source = self.source
        return (
            program.num_qubits <= source.num_qubits + MORE_QUBITS
            and count_ops(program) <= 2 * count_ops(source) + MORE_OPS
            and count_branchings(program.body) <= count_branchings(source.body) + MORE_BRANCHINGS
        )


def _is_defined(program: Program) -> bool:
    return partial_objects_are_defined(program.body, set(range(program.num_qubits)))


def applies(transform: Transform, program: Program, profile: Profile) -> bool:
    """One of settings applies if the program has what it wants."""
    if transform.rewrite is None:
        return transform.wants.names <= features_of(program)
    return FollowUp.of(program).then(Link(transform.name, 0), profile) is not None


def prepared(program: Program, aims: Sequence[Transform], rng: random.Random, profile: Profile) -> Program:
    """With the pattern of each of these transformations that has one, and that would not apply. The meaning changes."""
    for aim in sorted(aims, key=lambda aim: len(aim.pattern)):  # a later one may land inside an earlier one
        width = len(qubits_of(aim.pattern))
        if aim.pattern and width <= program.num_qubits and not applies(aim, program, profile):
            edit = Edit(remap(aim.pattern, rng.sample(range(program.num_qubits), width)), 0)
            for _ in range(TRIES_PER_LINK):
                longer, _relation = edit_somewhere(program, rng, lambda site, edit=edit: edit) or (program, None)  # type: ignore[misc]
                if fits(longer, profile) and (not gate_names(longer) & PARTIAL or _is_defined(longer)):
                    program = longer
                    break
    return program


def draw_follow_up(
    source: Program,
    rng: random.Random,
    profile: Profile = EVERYTHING,
    among: Sequence[Transform] = (),
    first: Transform | None = None,
) -> FollowUp | None:
    """A chain of one to four of these transformations, or of any. None where none was found to apply."""
    among = among or program_transforms()
    weights = [transform.weight for transform in among]
    follow_up, length = FollowUp.of(source), rng.randint(1, LONGEST_CHAIN)
    for transform in [first] * 3 * bool(first) + rng.choices(among, weights, k=TRIES_PER_LINK * length):
        if transform and not (transform is first and follow_up.chain):
            follow_up = follow_up.then(Link(transform.name, rng.getrandbits(32)), profile) or follow_up
        if len(follow_up.chain) == length:
            break
    return follow_up if follow_up.program != source else None


def replay(source: Program, chain: Sequence[Link], profile: Profile = EVERYTHING) -> FollowUp:
    """Leaves out the links that no longer apply."""
    follow_up = FollowUp.of(source)
    for link in chain:
        follow_up = follow_up.then(link, profile) or follow_up
    return follow_up


def shorter(follow_up: FollowUp, profile: Profile = EVERYTHING) -> Iterator[FollowUp]:
    """Without all of its links, and then without each."""
    chain = follow_up.chain
    for links in ((), *(chain[:at] + chain[at + 1 :] for at in reversed(range(len(chain))))) if chain else ():
        yield replay(follow_up.source, links, profile)
