"""Rendering, readback and the toolkit agree with the reference."""

import re
from collections import Counter
from math import pi

import numpy as np
import pytest

from qfuzz.oracles.reference import distribution_of, unitary_of
from qfuzz.oracles.verdict import Verdict
from qfuzz.program.expressions import equals
from qfuzz.program.features import gate_names
from qfuzz.program.form import Assign, Bits, Data, Delay, Gate, If, Logic, Measure, Power, Program, Register
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import bound, is_unitary
from qfuzz.targets.compiler import Declined

PARTLY_DEFINED = {name for name, spec in LIBRARY.items() if not spec.has_phase}


def meets_tket_bug(source):
    """Substitution breaks open controls and conditional barriers, sets of Pauli rotations lose the phase of an
    identity, a multiplexor of idle rotations cannot be built, and a phase polynomial has no inverse."""
    substitutes = "Symbol(" in source or "CustomGate" in source
    return bool(
        (substitutes and re.search(r"QControlBox\(.*False|add_conditional_barrier", source))
        or re.search(r"(CommutingSet|TermSequence)Box.*\(\[(Pauli\.I(, )?)+\]", source)
        or re.search(r"MultiplexedRotationBox\(\[(-?[048](, )?)+\]", source)
        or ("PhasePolyBox" in source and ".dagger" in source)
    )


def sound(target, programs):
    for program in programs:
        try:
            if program.num_qubits <= 5 and not meets_tket_bug(target.render(program)):
                yield program
        except Declined:
            continue


def evaluate(target, program, expression):
    binding = f"circuit = bind(circuit, {dict(program.bindings[0])})" if program.bindings else ""
    return target.evaluate(target.render(program) + binding, expression).value


def numeric(program):
    return bound(program, program.bindings[0]) if program.bindings else program


def test_every_spelling_means_its_gate(tket_examiner):
    stand_ins = {"cu", "c3sx", "dcx", "rzx", "rccx", "rc3x"}
    for name in sorted(tket_examiner.target.compiler.profile.gates & GATES.keys() | stand_ins):
        spec = GATES[name]
        for style in range(4):
            params = (0.7, -4.1, -4.1, 2.0)[: len(spec.params)]
            program = Program.of(5, [Gate(name, tuple(range(spec.num_qubits))[::-1], params, style=style)])
            assert tket_examiner.open(program).construction.verdict is Verdict.PASS, (name, style)


def test_generated_programs_read_back_as_written(tket_target, tket_examiner, tket_programs):
    programs = list(sound(tket_target, tket_programs))
    assert len(programs) > 0.7 * len(tket_programs)
    verdicts = Counter(tket_examiner.open(program).construction.verdict for program in programs)
    assert verdicts[Verdict.FAIL] == verdicts[Verdict.ERROR] == 0
    assert verdicts[Verdict.PASS] > 0.98 * len(programs)


def test_toolkit_unitary_agrees_with_the_reference(tket_target, tket_programs):
    programs = [
        program
        for program in sound(tket_target, tket_programs[:300])
        if is_unitary(program.body) and not program.num_bits and not gate_names(program) & PARTLY_DEFINED
    ]
    assert len(programs) > 50
    for program in programs:
        found = evaluate(tket_target, program, "unitary(circuit, qubits).ravel().view(float).tolist()")
        assert np.allclose(np.array(found).view(complex), unitary_of(numeric(program)).ravel(), atol=1e-7)


def test_toolkit_simulate_agrees_with_the_reference(tket_target, tket_programs):
    branches = (
        "[[sum(values.get(bit, 0) << at for at, bit in enumerate(bits)), float(np.linalg.norm(state)) ** 2] for "
        "values, state in simulate(circuit, qubits, np.eye(2 ** len(qubits))[0].reshape((2,) * len(qubits)))]"
    )
    programs = [
        program
        for program in sound(tket_target, tket_programs[:300])
        if not is_unitary(program.body) and "state_preparation" not in gate_names(program)
    ]
    assert len(programs) > 50
    for program in programs:
        found = Counter()
        for record, probability in evaluate(tket_target, program, branches):
            found[record] += probability
        expected = distribution_of(numeric(program))
        assert all(abs(found[record] - expected.get(record, 0)) < 1e-6 for record in {*found, *expected})


def test_an_implicit_permutation_is_part_of_the_meaning(tket_target):
    source = (
        "circuit = Circuit(3).T(0).SWAP(0, 1).SWAP(1, 2)\nexpected = circuit.get_unitary()\ncircuit.replace_SWAPs()"
    )
    check = "[circuit.n_gates, bool(np.allclose(unitary(circuit, circuit.qubits), expected))]"
    assert tket_target.evaluate(source, check).value == [1, True]


@pytest.mark.parametrize("style", range(4))
@pytest.mark.parametrize(
    "op",
    [
        lambda style: If(equals([0], 1), (Measure((1,), (0,)), Gate("x", (2,))), (Gate("h", (2,)),), style),
        lambda style: If(equals([0, 1], 1), (Gate("x", (2,)),), (Gate("h", (2,)),), style),
        lambda style: Assign((1,), Logic("!=", (Bits((0, 1)), 0)), style),
        lambda style: Assign((0, 1), Logic("+", (Bits((0, 1)), 3), 2), style),
        lambda style: Gate("initialize", (1,), data=Data(amplitudes=(0.6 + 0j, 0.8j)), style=style),
    ],
    ids=["body-rewrites-condition", "else-of-two-bits", "target-inside-operand", "wrapping-sum", "initialize"],
)
def test_hazards_keep_their_meaning(tket_examiner, op, style):
    body = [Gate("ry", (0,), (pi / 3,)), Measure((0,), (0,)), op(style), Measure((2,), (1,))]
    assert tket_examiner.open(Program.of(3, body, 2)).construction.verdict is Verdict.PASS


def test_awkward_names_stay_text(tket_target):
    name = "x'); raise SystemExit #"
    program = Program((Register(name, 1), Register("Circuit", 1)), (), (Gate("cx", (0, 1)),))
    assert evaluate(tket_target, program, "[qubit.reg_name for qubit in qubits]") == [name, "Circuit"]


@pytest.mark.parametrize("op", [Delay((0,), 1), Gate("x", (0,), modifiers=(Power(0.5),)), Gate("xpow", (0,), (1, 0))])
def test_what_tket_lacks_is_declined(tket_target, op):
    with pytest.raises(Declined, match="TKET has no"):
        tket_target.render(Program.of(1, [op]))
