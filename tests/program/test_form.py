"""The codec, the structural rules, inlining and features."""

import json

import numpy as np
import pytest

from qfuzz.oracles.reference import unitary_of
from qfuzz.program import codec, walk
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import (
    Box,
    Break,
    Call,
    Control,
    Definition,
    For,
    Gate,
    If,
    Inverse,
    Measure,
    Power,
    Program,
    Reset,
    Switch,
    Symbol,
)
from qfuzz.program.library import with_controls
from qfuzz.program.validate import InvalidProgram, validate
from support.openqasm import generated

X, MEASURE = Gate("x", (0,)), Measure((0,), (0,))
TURN = Definition("g", 1, (Gate("rx", (0,), (Symbol("a"),)), Gate("gphase", (), (0.3,)), Gate("t", (0,))), ("a",))


def test_programs_survive_json():
    for program in map(generated, range(300)):
        again = codec.decode_program(json.loads(json.dumps(codec.encode(program))))
        assert again == program and hash(again) == hash(program)


@pytest.mark.parametrize(
    ("op", "problem"),
    [
        (Gate("x", (2,)), "undeclared qubit"),
        (Gate("cx", (0, 0)), "repeats a qubit"),
        (Gate("rx", (0,)), "wrong operands"),
        (Gate("none", (0,)), "unknown gate"),
        (Gate("rx", (0,), (Symbol("a"),)), "no value"),
        (If(equals([1], 1), (X,)), "undeclared bit"),
        (Break(), "outside a loop"),
        (Switch(0, (((1,), ()), ((1,), ()))), "repeats a case"),
        (Box((X, X), "moment"), "crowded"),
        (Call(Definition("g", 1, (Reset((0,)),)), (0,), (), (Inverse(),)), "not unitary"),
    ],
)
def test_validate_names_the_broken_rule(op, problem):
    with pytest.raises(InvalidProgram, match=problem):
        validate(Program.of(2, [op], 1))


def test_inline_binds_and_applies_modifiers_with_the_phase():
    plain = unitary_of(Program.of(1, walk.inline(Call(TURN, (0,), (0.7,)))))
    body = walk.inline(Call(TURN, (0, 1, 2), (0.7,), (Control((0,)), Power(-2.0), Control((1,)))))
    assert np.allclose(unitary_of(Program.of(3, body)), with_controls(np.linalg.matrix_power(plain, -2), (0, 1)))
    assert walk.inline(Call(TURN, (0,), (0.7,), (Power(0.5),))) is None


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([X], set()),
        ([], {Feature.IDLE_QUBITS}),
        ([X, MEASURE], {Feature.MEASURE}),
        ([MEASURE, If(equals([0], 1), (X,), (X,))], {Feature.MEASURE, Feature.MID_MEASURE, Feature.IF, Feature.ELSE}),
        ([For((0, 1), (MEASURE,))], {Feature.FOR, Feature.MEASURE, Feature.MID_MEASURE, Feature.REWRITTEN_BITS}),
        ([Call(TURN, (0,), (1.0,))], {Feature.CUSTOM_GATES, Feature.GLOBAL_PHASE}),
    ],
)
def test_features(body, expected):
    assert features_of(Program.of(1, body, 1)) == expected
