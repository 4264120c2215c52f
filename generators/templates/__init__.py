"""The template generator: textbook algorithms at random sizes, in many spellings, alone or composed."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.generators import grammar
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.templates import arithmetic, dynamic, estimation, queries, states, variational
from qfuzz.generators.templates.answers import Answer
from qfuzz.generators.templates.sketch import Family, Sketch
from qfuzz.generators.templates.spelling import narrowed
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Program
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import count_ops, remap

FAMILIES: dict[str, Family] = {
    family.name: family
    for module in (states, estimation, queries, arithmetic, variational, dynamic)
    for family in module.FAMILIES
}

# The most qubits and operations of a usual program, and of the occasional large one.
_USUAL_LIMITS, _LARGE_LIMITS = (6, 60), (9, 200)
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
    limits = _LARGE_LIMITS if rng.random() < 0.08 else _USUAL_LIMITS
    program = first_fitting(lambda: _draw(rng, request.profile, limits), request.profile)
    return program or grammar.generate(rng, request)


GENERATOR = Generator(
    "template", "Textbook algorithms at random sizes, in many spellings, alone or composed", generate, share=0.15
)
