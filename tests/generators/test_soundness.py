"""Whatever is generated is valid, within its profile, well typed, and has a meaning that the reference can find."""

import random

import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.generators.rules import fits, partial_objects_are_defined
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import Undecided, Undefined
from qfuzz.program import form
from qfuzz.program.expressions import COMPARISONS, equals, is_symbolic, width_of
from qfuzz.program.features import EVERYTHING, Feature, Profile, features_of
from qfuzz.program.form import Data, For, Gate, If, Inverse, Logic, Measure, Program, Reset, While
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.program.validate import validate
from qfuzz.program.walk import bound, free_symbols, value_of, walk_deep
from support.generated import SIZES, sample

each_generator = pytest.mark.parametrize("name", SIZES)


def operations(name):
    return (op for program in sample(name) for op in walk_deep(program.body))


@each_generator
def test_programs_are_valid_and_bind_exactly_their_symbols(name):
    for program in sample(name):
        validate(program)
        assert EVERYTHING.admits(program)
        for values in program.bindings:
            assert sorted(values) == sorted(free_symbols(program.body))
            validate(bound(program, values))


def random_profile(rng):
    def some(items):
        chance = rng.choice((0.15, 0.5, 0.9, 0.9))
        return frozenset(item for item in sorted(items) if rng.random() < chance)

    kinds = (Measure, Reset, form.Barrier, form.Delay, form.Assign, form.Box, form.Call, If, For, While, form.Break)
    unconditional = tuple(rng.sample(kinds, rng.randint(0, 4)))
    return Profile("some", some(EVERYTHING.gates), some(EVERYTHING.features), rng.random() < 0.5, unconditional)


@each_generator
def test_programs_keep_to_random_profiles(name):
    rng = random.Random(4)
    programs = []
    for seed in range(60):
        request = Request(random_profile(rng), sample("grammar")[:100])
        for index in range(20):
            programs.append(program := nth_program(GENERATORS[name], request, seed, index))
            validate(program)
            assert fits(program, request.profile)
    assert sum(not program.body for program in programs) < 0.03 * len(programs)


@each_generator
def test_a_profile_with_nothing_gets_the_empty_program(name):
    request = Request(Profile("nothing", frozenset(), frozenset()), sample("grammar")[:5])
    assert nth_program(GENERATORS[name], request, 0, 0) == Program.of(0, ())


MEASURE, FLIP = Measure((0,), (0,)), Gate("x", (0,))
READ = If(equals((0,), 1), (FLIP,))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([MEASURE, READ], True),
        ([READ, MEASURE], False),
        ([Measure((0,), (1,)), If(equals((1,), 1), (MEASURE,)), READ], False),
        ([Measure((0,), (1,)), If(equals((1,), 1), (MEASURE,), (MEASURE,)), READ], True),
        ([For((0, 1), (MEASURE,)), READ], True),
        ([For((), (MEASURE,)), READ], False),
        ([For((0, 1), (form.Break(), MEASURE)), READ], False),
        ([While(READ.condition, (MEASURE,), body_first=True)], True),
        ([While(READ.condition, (MEASURE,))], False),
        ([form.Call(form.Definition("sub", 1, (READ,), num_bits=1), (0,), bits=(1,))], False),
        ([MEASURE, If(READ.condition, (FLIP,), (form.Box((Reset((0,)),)),))], False),
    ],
)
def test_the_rules_for_conditions(body, expected):
    strict = Profile("strict", EVERYTHING.gates, EVERYTHING.features, measure_before_read=True, unconditional=(Reset,))
    assert fits(Program.of(1, body, 2), strict) is expected


def test_partial_objects_need_their_zeros():
    prepare = Gate("state_preparation", (0,), data=Data(amplitudes=(0j, 1j)))
    undo = Gate("state_preparation", (0,), modifiers=(Inverse(),), data=prepare.data)
    for body in [(prepare,), (FLIP, Reset((0,)), prepare), (prepare, undo)]:
        assert partial_objects_are_defined(body, {0})
    for body in [(FLIP, prepare), (undo,), (prepare, FLIP, undo), (For((0, 1), (prepare,)),)]:
        assert not partial_objects_are_defined(body, {0})


def assert_well_typed(value):
    if not isinstance(value, Logic):
        return
    widths = {width_of(arg) for arg in value.args if not isinstance(arg, int)}
    (width,) = widths
    if value.op in COMPARISONS:
        assert value.width == 1
        assert width > 1 or value.op in ("==", "!=")
    elif value.op in ("not", "and", "or"):
        assert value.width == width == 1
    elif value.op not in ("cast", "lookup"):
        assert value.width == width
        assert width > 1 or value.op in "~&|^"
    assert all(0 <= arg < 1 << width for arg in value.args if isinstance(arg, int))
    for arg in value.args:
        assert_well_typed(arg)


@each_generator
def test_classical_expressions_are_well_typed(name):
    for op in operations(name):
        assert_well_typed(value := value_of(op))
        if isinstance(op, form.Assign):
            assert value < 1 << len(op.bits) if isinstance(value, int) else width_of(value) == len(op.bits)
        if isinstance(op, form.Switch):
            assert all(label < 1 << width_of(value) for labels, _ in op.cases for label in labels)


@each_generator
def test_shifts_are_numbers_and_no_control_reveals_an_undefined_phase(name):
    for op in operations(name):
        if isinstance(op, Gate) and op.name in GATES and GATES[op.name].params.endswith("s"):
            assert not is_symbolic(op.params[-1])
        if any(isinstance(modifier, form.Control) for modifier in getattr(op, "modifiers", ())):
            names = {inner.name for inner in walk_deep([op]) if isinstance(inner, Gate)}
            assert all(LIBRARY[name].has_phase for name in names & LIBRARY.keys())


def test_names_are_plain_unless_awkward_ones_are_allowed():
    profile = Profile("plain", EVERYTHING.gates, EVERYTHING.features - {Feature.ODD_NAMES})
    programs = [nth_program(GENERATORS["grammar"], Request(profile), 0, index) for index in range(500)]
    used = {feature for program in programs for feature in features_of(program)}
    assert {Feature.CUSTOM_GATES, Feature.SYMBOLS, Feature.SEVERAL_REGISTERS, Feature.VARIABLES} <= used


@each_generator
def test_the_reference_decides_nearly_every_program(name):
    programs, undecided = sample(name)[:800], []
    for program in programs:
        try:
            compare(program, program)
        except Undecided as error:
            undecided.append(error)
    assert not [error for error in undecided if isinstance(error, Undefined)]
    assert len(undecided) < 0.005 * len(programs)
