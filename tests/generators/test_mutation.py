import random
from collections import Counter
from dataclasses import replace

import pytest

from qfuzz.generators import grammar, mutation
from qfuzz.generators.base import Request
from qfuzz.program.expressions import equals
from qfuzz.program.features import EVERYTHING, Feature
from qfuzz.program.form import Gate, Measure, Program, While

SEED = Program.of(3, [Gate("h", (0,)), Gate("cx", (0, 1)), Gate("rz", (1,), (0.123,)), Gate("cz", (1, 2))])
DONOR = Program.of(2, [Gate("ry", (0,), (0.456,)), Gate("rzz", (0, 1), (0.789,))])


def mutants(*seeds):
    return [mutation.generate(random.Random(index), Request(EVERYTHING, seeds)) for index in range(1000)]


def differences(body):
    """The fields in which operations differ from the seed's in the same place."""
    if len(body) != len(SEED.body) or not all(isinstance(op, Gate) for op in body):
        return None
    pairs = zip(body, SEED.body, strict=True)
    return [key for new, old in pairs for key in ("name", "qubits", "params") if getattr(new, key) != getattr(old, key)]


EDITS = {
    "insert": lambda body: len(body) == 5 and set(SEED.body) <= set(body),
    "delete": lambda body: len(body) == 3 and set(body) <= set(SEED.body),
    "replace": lambda body: differences(body) == ["name"],
    "exchange": lambda body: Counter(body) == Counter(SEED.body),
    "retarget": lambda body: differences(body) == ["qubits"],
    "change an angle": lambda body: differences(body) == ["params"],
    "refill": lambda body: (changed := differences(body)) and changed.count("name") == 4 and "qubits" not in changed,
    "splice": lambda body: {(0.123,), (0.789,)} <= {getattr(op, "params", ()) for op in body},
}


@pytest.fixture(scope="module")
def bodies():
    return [program.body for program in mutants(SEED, DONOR)]


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_is_made(bodies, edit):
    assert any(map(EDITS[edit], bodies))


def test_a_mutant_differs_from_its_seed():
    assert SEED not in mutants(SEED)


def test_a_while_loop_keeps_its_ending():
    loop = While(equals((0,), 0), (Gate("x", (0,)), Measure((0,), (0,))))
    programs = mutants(Program.of(1, [Gate("h", (0,)), loop], 1))
    assert sum(loop in program.body for program in programs) > 200
    assert all(op.body[-1:] != loop.body[:1] for program in programs for op in program.body if isinstance(op, While))


@pytest.mark.parametrize("seeds", [(), (Program.of(1, [Measure((0,), (0,))], 1),)])
def test_without_a_seed_that_fits_the_grammar_takes_over(seeds):
    request = Request(replace(EVERYTHING, features=EVERYTHING.features - {Feature.MEASURE}), seeds)
    assert mutation.generate(random.Random(3), request) == grammar.generate(random.Random(3), request)
