import collections
import contextlib
import random
from math import pi

import numpy as np
import pytest

from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.reference import unitary_of
from qfuzz.program.expressions import equals
from qfuzz.program.features import gate_names
from qfuzz.program.form import Control, Data, Gate, If, Inverse, Measure, Power, Program, Register, Symbol
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.program.qasm import CIRQ, QISKIT, STANDARD, TKET, Unwritable, declared_names, read_text, write
from qfuzz.program.validate import validate
from qfuzz.program.walk import bound
from support.openqasm import distance, generated


@pytest.mark.parametrize("version", [2, 3])
def test_every_gate_keeps_its_matrix_and_under_a_control_its_phase(version):
    rng = random.Random(1)
    for name, spec in GATES.items():
        params = tuple(rng.uniform(-7, 7) for _ in spec.params)
        for controls, modifiers in [(0, ()), (1, (Control(),)), (2, (Power(-2.0), Control((0, 1)), Inverse()))]:
            width = spec.num_qubits + controls
            program = Program.of(width or 1, [Gate(name, tuple(range(width))[::-1], params, modifiers)])
            expected, found = unitary_of(program), unitary_of(read_text(write(program, version), strict=True))
            assert distance(expected, found) < 1e-9, (name, modifiers)
            assert version == 2 or np.allclose(expected, found), (name, modifiers)


def test_generated_programs_survive_writing_and_strict_reading():
    written, names = collections.Counter(), set()
    for seed in range(500):
        program, spelling = generated(seed), seed if seed % 2 else None
        for dialect, version in [
            (STANDARD, 3),
            [(STANDARD, 2), (QISKIT, 3), (TKET, 2), (CIRQ, 2), (CIRQ, 3)][seed % 5],
        ]:
            with contextlib.suppress(Unwritable):
                text = write(program, version, spelling=spelling, dialect=dialect)
                again, declared = (
                    read_text(text, strict=dialect is not CIRQ),
                    declared_names(program, version, spelling),
                )
                validate(again)
                wires = [(item.name, index) for item in again.qregs + again.cregs for index in range(item.size)]
                assert wires == declared.qubits + declared.bits
                values = program.bindings[0] if program.bindings else {}
                again = bound(again, {declared.symbols[name]: value for name, value in values.items()})
                assert compare(bound(program, values), again).distance < 1e-6, text
                written[dialect.name, version] += 1
                names |= gate_names(program)
    assert written["standard", 3] > 450 and min(written.values()) > 50
    assert len(names & set(LIBRARY)) > len(LIBRARY) * 0.7


def test_canonical_text():
    program = Program.of(
        2, [Gate("rx", (0,), (np.pi / 2,)), Measure((0,), (0,)), If(equals([0], 1), (Gate("x", (1,)),))], 1
    )
    assert write(program, 2).splitlines()[2:] == [
        "qreg q[2];",
        "creg c[1];",
        "rx(pi / 2) q[0];",
        "measure q[0] -> c[0];",
        "if (c == 1) x q[1];",
    ]


def test_spelling_varies_with_its_seed_alone():
    program = Program.of(2, [Gate("rx", (0,), (0.5,)), Gate("rx", (1,), (0.5,))])
    texts = [write(program, 2, spelling=seed) for seed in range(80)]
    assert texts == [write(program, 2, spelling=seed) for seed in range(80)]
    for sign in ["rx(0.5) q;", "gate wrapped", "//", "cos(0)", "\t"]:
        assert any(sign in text for text in texts), sign


def test_rare_syntax_is_read_back_and_kept_from_the_dialects_that_lack_it():
    inner = If(equals([0], 1), (Gate("p", (2,), (pi / 2,)),))
    opening = [Gate("h", (1,)), Measure((1,), (0,)), Gate("h", (1,)), Measure((1,), (1,))]
    program = Program.of(3, [*opening, If(equals([0, 1], 2), (Gate("x", (0,)),), (inner,))], 2)
    habits = ("let", "index", "comparison", "else if", "constant", "long name", "trailing comma", "late declaration")
    texts = [write(program, 3, spelling=(seed, *habits)) for seed in range(60)]
    assert all(compare(program, read_text(text, strict=True)).distance < 1e-9 for text in set(texts))
    for sign in [" ++ ", "[-1]", '"10"', "== true", "else if", "τ", "phase(", ",;", "];\nbit[2]"]:
        assert any(sign in text for text in texts), sign
    plain = Program.of(3, program.body[:2], 2)
    assert len({write(plain, 3, spelling=(seed, *habits[:-1]), dialect=CIRQ) for seed in range(30)}) == 1


def test_awkward_names_become_legal_and_distinct():
    qregs = tuple(Register(name, 1) for name in ["if", "x", "a b", "a_b", "9\n;", ""])
    program = Program(qregs, (), (Gate("rx", (4,), (Symbol("pi"),)),), (Data(pi=1.0),))
    assert read_text(write(program, 3), strict=True).body[0].qubits == (4,)


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        (Gate("x", (0,), (), (Power(0.5),)), "power"),
        (If(equals([0], 1), (Gate("x", (0,)),)), "whole register"),
        (If(equals([0, 1], 1), (Measure((0,), (0,)), Gate("x", (0,)))), "block"),
    ],
)
def test_version_2_refuses_what_it_cannot_say(op, cause):
    with pytest.raises(Unwritable, match=cause):
        write(Program.of(1, [op], 2), 2)
