"""MorphQ: a program under one setting, and a follow-up by a chain that changes the program, the setting or both."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from qfuzz.generators import morphq
from qfuzz.generators.rules import first_fitting
from qfuzz.oracles.verdict import Verdict
from qfuzz.store.origins import derived
from qfuzz.targets.compiler import Declined
from qfuzz.targets.relations.variations import VARIATIONS, Variant
from qfuzz.targets.settings import Case
from qfuzz.transforms.chain import LONGEST_CHAIN, TRIES_PER_LINK, FollowUp, Link
from qfuzz.transforms.registry import chosen_transforms
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.metamorphic import is_sound
from qfuzz.worker.sources import aims_of, stream_of
from qfuzz.worker.stages import check, check_again, count_verdicts, counted, opened, plain_variant

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

_DRAWS = 6  # of a program and its setting, for one that the first transformation applies to


class _Chain(NamedTuple):
    follow_up: FollowUp
    variant: Variant
    links: tuple[Link, ...] = ()

    def then(self, link: Link) -> _Chain:
        """Itself where the transformation does not apply."""
        follow_up, variant, compiler = self.follow_up, self.variant, self.variant.compiler
        with contextlib.suppress(Declined):
            if link.name in VARIATIONS:
                variant = VARIATIONS[link.name](variant, random.Random(link.seed))
            elif variant.case.program is follow_up.program:  # not once its symbols are bound
                follow_up = follow_up.then(link, compiler.profile) or follow_up
                variant = variant.on(follow_up.program)
            if variant.case != self.variant.case:
                compiler.recipe(variant.case.program, variant.case.settings)
                return _Chain(follow_up, variant, (*self.links, link))
        return self


def _lineage(start: _Chain, links: Sequence[Link], origin: str) -> Lineage:
    chain = start
    for link in links:
        chain = chain.then(link)
    links, case = chain.links, chain.variant.case
    shorter = [(), *(links[:at] + links[at + 1 :] for at in range(len(links)))] if links else []
    return Lineage(
        case.program,
        derived(origin, *(link.name for link in links)),
        lambda: (_lineage(start, each, origin) for each in shorter),
        lambda settings: case.settings,
    )


def _start(runner: FuzzJobRunner, first: Link, rng: random.Random) -> _Chain:
    profile = runner.target.compiler.profile
    for left in reversed(range(_DRAWS)):
        with contextlib.suppress(Declined):
            if program := first_fitting(lambda: morphq.generate(rng, profile), profile):
                start = _Chain(FollowUp.of(program), plain_variant(runner, program, rng))
                if not left or start.then(first).links:
                    return start
    raise Declined("no subject takes these programs")


def run(runner: FuzzJobRunner, number: int) -> None:
    among = chosen_transforms(runner.settings.scope.transforms or ("morphq",))
    rng, origin = stream_of(runner, number), f"{runner.job.activity} #{number}"
    names = [aim.name for aim in (*aims_of(runner, among, number, 1), *rng.choices(among, k=TRIES_PER_LINK))]
    links, length = [Link(name, rng.getrandbits(32)) for name in names], rng.randint(1, LONGEST_CHAIN)
    with contextlib.suppress(Declined):
        chain = start = _start(runner, links[0], rng)
        source = start.variant
        if check(runner, opened(runner, source.case.program, origin), source, origin).judgement.verdict != Verdict.PASS:
            return
        for link in links:
            is_wanted = len(chain.links) < length and all(link.name != other.name for other in chain.links)
            chain = chain.then(link) if is_wanted else chain
        lineage, names = _lineage(start, chain.links, origin), [link.name for link in chain.links]
        if names and is_sound(runner, chain.follow_up) is not False:
            with counted(runner, names), runner.following(lineage):
                examination = opened(runner, lineage.program, lineage.origin)
                variant = replace(chain.variant, case=Case(lineage.program, chain.variant.case.settings))
                count_verdicts(
                    runner, names, [check_again(runner, examination, source, variant, lineage.origin).judgement]
                )
