"""Programs with their lineage: a generator's own, and those that the other activities start from."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from qfuzz import corpus
from qfuzz.generators import grammar
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.registry import GENERATORS, nth_with_parent
from qfuzz.program.features import Profile
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops, qubits_of
from qfuzz.program.wants import NO_WANTS, Wants
from qfuzz.store.origins import CORPUS
from qfuzz.transforms.base import Transform
from qfuzz.transforms.chain import applies, prepared
from qfuzz.worker.lineage import Lineage

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

WIDEST, LONGEST = 9, 120  # qubits and operations of a program that is worth compiling many times over
LONGEST_SOURCE = 40
_DRAWS = 8


def is_small(program: Program) -> bool:
    return 0 < program.num_qubits <= WIDEST and count_ops(program) <= LONGEST


def stream_of(runner: FuzzJobRunner, number: int | str) -> random.Random:
    return random.Random(f"{runner.job.activity}/{runner.target.compiler.name}/{runner.settings.seed}/{number}")


def generated(
    runner: FuzzJobRunner, generator: Generator, profile: Profile, wants: Wants, seed: int, number: int, origin: str
) -> Lineage:
    """`origin` has `{}` where a mutant names its parent.

    The campaign's own seeds, however few, weigh about as much as the shipped ones together.
    """
    own, shipped = runner.job.seeds, corpus.shipped()
    seeds = (*shipped, *[program for _, program in own] * (max(1, len(shipped) // len(own)) if own else 0))
    program, parent = nth_with_parent(generator, Request(profile, seeds, wants), seed, number)
    if parent is None:
        return Lineage(program, origin.replace("{}", "", 1))
    names = (f"{CORPUS} {path.stem}" for path in corpus.shipped_files())
    name = next(name for name, each in (*own, *zip(names, shipped, strict=True)) if each is parent)
    return Lineage(program, origin.replace("{}", f" of {name}", 1), lambda: [Lineage(parent, name)])


def aims_of(runner: FuzzJobRunner, among: Sequence[Transform], number: int, count: int) -> list[Transform]:
    """Consecutive numbers take the transformations in turn, in an order that is the target's own."""
    order = stream_of(runner, "aims").sample(among, len(among))
    return list(dict.fromkeys(order[(number * count + place) % len(order)] for place in range(count)))


def nth_source(
    runner: FuzzJobRunner,
    number: int,
    profile: Profile,
    aims: Sequence[Transform] = (),
    generators: Sequence[str] = (),
) -> tuple[Lineage, random.Random]:
    """A small program that meets as many of these preconditions as may be, and its number's own randomness."""
    rng, head = stream_of(runner, number), f"{runner.job.activity} #{number}"
    named = [GENERATORS[name] for name in runner.settings.scope.sources or generators]
    among = named or list(GENERATORS.values())
    drawn: list[tuple[tuple[bool, int], Lineage, Generator]] = []
    unmet = [aim for aim in aims if not aim.pattern]
    width = max((len(qubits_of(aim.pattern)) for aim in aims), default=0)
    wants = [aim.wants for aim in unmet if aim.wants]
    for generator in rng.choices(among, [each.share or bool(named) / 10 for each in among], k=_DRAWS):
        wanted = rng.choice(wants) if wants and drawn else NO_WANTS
        generator = grammar.GENERATOR if wanted and not named else generator
        origin = f"{head} ({generator.name}{{}})"
        source = generated(runner, generator, profile, wanted, rng.getrandbits(48), number, origin)
        program = source.program
        suits = is_small(program) and count_ops(program) <= LONGEST_SOURCE and program.num_qubits >= width
        met = sum(applies(aim, program, profile) for aim in unmet) if suits or named else 0
        drawn.append(((suits, met), source, generator))
        if suits and met == len(unmet):
            break
    _, source, generator = max(drawn, key=lambda each: each[0])
    return with_patterns(source, f"{head} ({generator.name}, prepared)", aims, rng, profile), rng


def with_patterns(
    source: Lineage, origin: str, aims: Sequence[Transform], rng: random.Random, profile: Profile
) -> Lineage:
    """With the gates that these transformations rewrite, where it lacks them."""
    program = prepared(source.program, aims, rng, profile)
    return source if program is source.program else Lineage(program, origin, lambda: [source])
