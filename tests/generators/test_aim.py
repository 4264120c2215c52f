"""Programs are made for what a subject wants, and related operations meet in more places than the top level."""

import functools
import itertools
import statistics

import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.objects import RECIPES
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.generators.rules import partial_objects_are_defined
from qfuzz.oracles.equivalence import compare
from qfuzz.program.features import EVERYTHING, Profile, features_of, gate_names
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Call, For, Gate, If, Measure
from qfuzz.program.gates import GATES
from qfuzz.program.inverses import inverse_of
from qfuzz.program.library import LIBRARY
from qfuzz.program.validate import validate
from qfuzz.program.walk import num_controls, walk_deep
from qfuzz.program.wants import Wants
from support.generated import sample


@functools.cache
def made_for(*names, widths=range(0), generator="grammar", count=60, profile=EVERYTHING):
    request = Request(profile, wants=Wants(frozenset(names), widths))
    return [nth_program(GENERATORS[generator], request, 0, index) for index in range(count)]


def share_with(name, programs):
    return statistics.mean(name in gate_names(program) | features_of(program) for program in programs)


@pytest.mark.parametrize("name", [*RECIPES, "ccx", "swap", F.RESET, F.FOR, F.CONTROL, F.SYMBOLS, F.WIDE_GATES, F.DELAY])
def test_many_programs_have_what_is_wanted(name):
    programs = made_for(name)
    assert share_with(name, programs) > 0.4
    for program in programs:
        validate(program)
        assert partial_objects_are_defined(program.body, set(range(program.num_qubits)))


def test_one_object_is_not_lost_among_many_gates():
    assert share_with("qft", made_for("qft", *GATES)) > 0.25


def test_every_wanted_width_is_met():
    assert {program.num_qubits for program in made_for(widths=range(5, 10))} >= set(range(5, 10))


@pytest.mark.parametrize("generator", ["grammar", "peephole"])
def test_the_profile_outranks_what_is_wanted(generator):
    profile = Profile("few", frozenset({"h", "cx"}), frozenset({F.IDLE_QUBITS}))
    programs = made_for("qft", "ccx", F.IF, "no such thing", generator=generator, profile=profile)
    assert all(map(profile.admits, programs))
    assert statistics.mean(bool(program.body) for program in programs) > 0.9


@pytest.mark.parametrize("name", [name for name, recipe in RECIPES.items() if recipe.larger])
def test_an_object_comes_in_a_larger_size_that_the_reference_decides(name):
    def is_larger(op):
        return isinstance(op, Gate) and op.name == name and len(op.qubits) - num_controls(op) > RECIPES[name].widths[-1]

    program = next(program for program in made_for(name) if any(map(is_larger, program.body)))
    compare(program, program)


def test_an_adder_often_gets_numbers_other_than_zero():
    def is_fed(program):
        before = list(itertools.takewhile(lambda op: getattr(op, "name", "") in ("rx", "ry"), program.body))
        return len(before) >= 2

    assert statistics.mean(map(is_fed, made_for("half_adder"))) > 0.5


def windows(block, length):
    return zip(*(block[start:] for start in range(length)), strict=False)


def is_conjugation(ops):
    gates = [op for op in ops if getattr(op, "name", "") != "gphase"]
    return len(gates) > 2 and isinstance(gates[0], Gate) and inverse_of(gates[0]) == gates[-1]


def are_alike(first, second):
    if isinstance(first, Call) and isinstance(second, Call):
        return first.definition == second.definition
    return isinstance(first, Gate) and isinstance(second, Gate) and first.name == second.name in LIBRARY


def neighbours(program, kind):
    return [(a.qubits, b.qubits) for a, b in windows(program.body, 2) if isinstance(a, kind) and are_alike(a, b)]


def holders(program, kind):
    return [op for op in walk_deep(program.body) if isinstance(op, kind)]


KINDS = {
    "objects on reordered operands": lambda p: any(a != b and set(a) == set(b) for a, b in neighbours(p, Gate)),
    "objects on overlapping operands": lambda p: any(set() < set(a) & set(b) < set(a) for a, b in neighbours(p, Gate)),
    "calls on reordered operands": lambda p: any(a != b and set(a) == set(b) for a, b in neighbours(p, Call)),
    "modified conjugation with a phase": lambda p: any(
        call.modifiers and is_conjugation(body := call.definition.body) and getattr(body[0], "name", "") == "gphase"
        for call in holders(p, Call)
    ),
    "conjugation in a loop": lambda p: any(is_conjugation(loop.body) for loop in holders(p, For)),
    "conjugation in a conditional": lambda p: any(is_conjugation(op.body) for op in holders(p, If)),
    "inverses round a measurement": lambda p: any(
        isinstance(ops[1], Measure) and is_conjugation(ops) for ops in windows(p.body, 3)
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_peephole_generator_reaches(kind):
    assert sum(map(KINDS[kind], sample("peephole"))) >= 2
