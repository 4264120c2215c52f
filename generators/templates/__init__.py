"""The template generator: textbook algorithms at random sizes, in many spellings, alone or composed."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.generators import grammar, mutation
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.templates import arithmetic, dynamic, estimation, queries, states, variational
from qfuzz.generators.templates.answers import Answer
from qfuzz.generators.templates.sketch import Family, Sketch
from qfuzz.generators.templates.spelling import narrowed
from qfuzz.program.features import Feature, Profile, features_of
from qfuzz.program.form import Program
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import count_ops, remap

FAMILIES: dict[str, Family] = {
    family.name: family
    for module in (states, estimation, queries, arithmetic, variational, dynamic)
    for family in module.FAMILIES
}

# The most qubits and operations of a program, with how often that limit is drawn.
_LIMITS = {(4, 16): 0.6, (6, 60): 0.35, (9, 200): 0.05}
# A textbook uses some twenty gates in the ways that a compiler's own tests do, so most programs get a few edits.
_EDITED = 0.7
_OPEN_LOOPS = frozenset({Feature.WHILE, Feature.REPEAT_UNTIL})  # an edit before one could make it endless
_MOST_BITS_BEFORE_A_SEQUEL = 3  # each may double the branches that the reference follows

# A fragment declares no names or bits of its own, and runs on qubits in any state.
_FRAGMENT_FEATURES = frozenset(
    {
        *(Feature.WIDE_GATES, Feature.GLOBAL_PHASE, Feature.MATRIX_GATES, Feature.LIBRARY, Feature.BARRIER),
        *(Feature.CONTROL, Feature.OPEN_CONTROL, Feature.INVERSE, Feature.POWER, Feature.DELAY, Feature.TAGS),
    }
)
_NEEDING_ZEROS = frozenset(name for name, spec in LIBRARY.items() if spec.zeroed(4))


def instance(family: Family, size: int, rng: random.Random, profile: Profile) -> tuple[Program, Answer]:
    """One member of a family in a random spelling. With symbols, the answer is that of the first binding."""
    if size < min(family.sizes):
        raise ValueError(f"the smallest {family.name} has size {min(family.sizes)}, not {size}")
    sketch = Sketch(rng, narrowed(rng, profile))
    answer = family.build(sketch, size)
    return sketch.program(), answer


def _add_family(sketch: Sketch, families: list[Family]) -> None:
    family = sketch.rng.choice(families)
    family.build(sketch, sketch.rng.choice(family.sizes))


def _add_fragment(sketch: Sketch) -> None:
    whole = sketch.profile
    profile = replace(whole, gates=whole.gates - _NEEDING_ZEROS, features=whole.features & _FRAGMENT_FEATURES)
    fragment = grammar.generate(sketch.rng, Request(profile))
    sketch.add(*remap(fragment.body, sketch.qubits(fragment.num_qubits)))


def _draw(rng: random.Random, profile: Profile, limits: tuple[int, int]) -> Program | None:
    sketch = Sketch(rng, narrowed(rng, profile))
    families = [family for family in FAMILIES.values() if family.needs <= profile.features]
    if sketch.chance(0.15):
        _add_fragment(sketch)
        sketch.reuse_qubits()
    _add_family(sketch, families)
    while sketch.num_bits <= _MOST_BITS_BEFORE_A_SEQUEL and sketch.chance(0.3):
        sketch.reuse_qubits()
        if sketch.chance():
            _add_fragment(sketch)
        else:
            _add_family(sketch, [family for family in families if not (sketch.num_bits and Feature.IF in family.needs)])
    if not sketch.num_bits and sketch.has(Feature.MEASURE) and sketch.chance(0.2):
        sketch.measure(range(sketch.num_qubits))
    most_qubits, most_ops = limits
    if sketch.num_qubits > most_qubits:
        return None
    program = sketch.program()
    return program if count_ops(program) <= most_ops else None


def generate(rng: random.Random, request: Request) -> Program:
    """A profile with too few gates for any template gets a program of the grammar."""
    (limits,) = rng.choices(list(_LIMITS), list(_LIMITS.values()))
    program = first_fitting(lambda: _draw(rng, request.profile, limits), request.profile)
    if program is None:
        return grammar.generate(rng, request)
    if rng.random() < _EDITED and _OPEN_LOOPS.isdisjoint(features_of(program)):
        program = mutation.generate(rng, Request(request.profile, (program,)))
    return grammar.perhaps_redeclared(rng, request.profile, program)


GENERATOR = Generator(
    "template", "Textbook algorithms at random sizes, in many spellings, composed and edited", generate, share=0.15
)
