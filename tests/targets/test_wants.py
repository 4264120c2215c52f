"""What the tables say of a subject's work reaches the generators. No host runs."""

import random
import statistics

import pytest

from qfuzz.generators import grammar
from qfuzz.generators.base import Request
from qfuzz.targets.compiler import Declined
from support.pins import RELEASES, compiler_for

LATEST = list({release.partition("-")[0]: release for release in RELEASES if "pyzx" not in release}.values())


def is_taken(compiler, subject, rng):
    program = grammar.generate(rng, Request(compiler.profile, wants=subject.wants))
    try:
        compiler.render(program)
        compiler.recipe(program, compiler.draw(subject.name, program, rng))
    except Declined:
        return False
    return True


@pytest.mark.parametrize("release", LATEST)
def test_choosy_subjects_take_the_programs_made_for_them(release):
    compiler, rng = compiler_for(release), random.Random(0)
    choosy = [subject for subject in compiler.subjects.values() if subject.wants]
    taken = {subject.name: sum(is_taken(compiler, subject, rng) for _ in range(12)) for subject in choosy}
    assert len(taken) > (10 if "pennylane" in release else 15)
    assert [name for name, count in taken.items() if not count] == []
    assert statistics.mean(taken.values()) > 6


@pytest.mark.parametrize("release", LATEST)
def test_wants_are_in_words_that_generators_know(release):
    compiler = compiler_for(release)
    known = compiler.profile.gates | compiler.profile.features
    named = {name: subject.wants.names for name, subject in compiler.subjects.items() if subject.wants.names}
    assert [name for name, names in named.items() if names.isdisjoint(known)] == []
