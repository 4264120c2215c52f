"""Rendering, readback and the toolkit agree with the reference."""

from collections import Counter

import numpy as np
import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.bucket import finding_id, names_its_cause
from qfuzz.oracles.reference import distribution_of, unitary_of
from qfuzz.oracles.verdict import Verdict
from qfuzz.program import form
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Bits, Gate, If, Logic, Measure, Program, Register
from qfuzz.program.gates import GATES
from qfuzz.program.walk import bound, is_unitary
from qfuzz.targets.cirq.gates import SPELLINGS
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.host.answers import CircuitOutput, Unchanged

UNJUDGED = {"clifford", "uniform_superposition"}  # no phase, or no whole matrix


def meets_cirq_bug(source):
    """Cirq misreads identities in a phasor's string, and forgets a condition's fields inside a subcircuit."""
    dense = any("I" in part[:8].partition("'")[0] for part in source.split("PhasorGate(cirq.DensePauliString('")[1:])
    return dense or ("CircuitOperation" in source and ("BitMask" in source or "IndexedBase" in source))


def is_listed_error(judgement):
    identity = finding_id("cirq", judgement, judgement.component, "")
    return names_its_cause(judgement) and identity in choose_baseline(None).entries


def sound(target, programs):
    for program in programs:
        try:
            if program.num_qubits <= 5 and not meets_cirq_bug(target.render(program)):
                yield program
        except Declined:
            continue


def evaluate(target, program, expression):
    binding = f"\ncircuit = bind(circuit, {dict(program.bindings[0])})" if program.bindings else ""
    return target.evaluate(target.render(program) + binding, expression).value


def numeric(program):
    return bound(program, program.bindings[0]) if program.bindings else program


def test_every_spelling_means_its_gate(cirq_examiner):
    for name, spellings in SPELLINGS.items():
        spec = GATES[name]
        for style in range(len(spellings)):
            gate = Gate(name, tuple(range(spec.num_qubits))[::-1], (0.7, -4.1, 0.5, 2.0, 9.0)[: len(spec.params)])
            program = Program.of(spec.num_qubits, [form.Gate(gate.name, gate.qubits, gate.params, style=style)])
            assert cirq_examiner.open(program).construction.verdict is Verdict.PASS, (name, style)


def test_generated_programs_read_back_as_written(cirq_target, cirq_examiner, cirq_programs):
    programs = list(sound(cirq_target, cirq_programs))
    assert len(programs) > 0.8 * len(cirq_programs)
    judgements = (cirq_examiner.open(program).construction for program in programs)
    verdicts = Counter(judgement.verdict for judgement in judgements if not is_listed_error(judgement))
    assert verdicts[Verdict.FAIL] == verdicts[Verdict.ERROR] == 0
    assert verdicts[Verdict.PASS] > 0.98 * len(programs)


def test_toolkit_unitary_agrees_with_the_reference(cirq_target, cirq_programs):
    programs = [
        program
        for program in sound(cirq_target, cirq_programs[:200])
        if is_unitary(program.body)
        and Feature.FRACTIONAL_POWER not in features_of(program)
        and UNJUDGED.isdisjoint(gate_names(program))
    ]
    assert len(programs) > 40
    for program in programs:
        parts = evaluate(cirq_target, program, "unitary(circuit, qubits).ravel().view(float).tolist()")
        assert np.allclose(np.array(parts).view(complex), unitary_of(numeric(program)).ravel(), atol=1e-7)


def test_toolkit_simulate_agrees_with_the_reference(cirq_target, cirq_programs):
    wanted = {Feature.IF, Feature.REPEAT_UNTIL, Feature.MID_MEASURE}
    programs = [
        program
        for program in sound(cirq_target, cirq_programs[:300])
        if wanted & features_of(program) and Feature.FRACTIONAL_POWER not in features_of(program)
    ]
    assert len(programs) > 20
    for program in programs:
        branches = evaluate(
            cirq_target,
            program,
            "[(sum(found.get(bit, 0) << index for index, bit in enumerate(bits)), float(np.linalg.norm(state) ** 2))"
            " for found, state in simulate(circuit, qubits, np.eye(2 ** len(q))[0].reshape([2] * len(q)))]",
        )
        difference = Counter(distribution_of(numeric(program)))
        for record, probability in branches:
            difference[record] -= probability
        assert max(map(abs, difference.values())) < 1e-4


CONDITIONS = [
    equals((0, 1, 2), 1),
    equals((2, 0), 2),
    Bits((0, 1, 2)),
    Logic("!=", (Bits((1,)), 1)),
    Logic("<", (Bits((0, 1, 2)), 3)),
    Logic("^", (Bits((0,)), Bits((2,)))),
    Logic("or", (equals((0, 1, 2), 6), Bits((0,)))),
]


@pytest.mark.parametrize("joint", [True, False])
@pytest.mark.parametrize("register", ["c", "cr"])
def test_conditions_keep_their_bit_order(cirq_examiner, joint, register):
    measures = [Measure((2, 0, 1), (0, 1, 2), (1,))] if joint else [Measure((bit,), (bit,)) for bit in (1, 2, 0)]
    for condition in CONDITIONS:
        for style in range(5):
            branch = If(condition, (Gate("x", (3,)),), (Gate("h", (3,)),), style if style < 4 else 9 - 5 * joint)
            program = Program((Register("q", 4),), (Register(register, 3),), (*measures, branch))
            if not meets_cirq_bug(cirq_examiner.target.render(program)):
                assert cirq_examiner.open(program).construction.verdict is Verdict.PASS, (condition, style)


def test_bits_of_one_register_can_be_records_of_one_key(cirq_target):
    body = Measure((0,), (1,)), Measure((1,), (0,)), If(Bits((1,)), (Gate("x", (1,)),))
    program = Program((Register("q", 2),), (Register("cr", 2),), body)
    assert cirq_target.evaluate(cirq_target.render(program), "bits").value == [["cr", 1, 0], ["cr", 0, 0]]


def test_names_stay_text(cirq_examiner):
    name = "a'\"\\{b}:\n"
    body = Gate("rx", (0,), (form.Symbol(name),), tags=(name,)), Measure((0,), (0,)), If(Bits((0,)), (Gate("x", (0,)),))
    program = Program((Register(name, 1),), (Register(name + "c", 1),), body, (form.Data({name: 0.4}),))
    assert cirq_examiner.open(program).construction.verdict is Verdict.PASS


@pytest.mark.parametrize(
    "body",
    [
        [If(Bits((0,)), (Gate("x", (0,)),))],
        [Measure((0,), (0,)), If(Bits((0,)), (Measure((0,), (0,)),))],
        [Measure((0,), (0,)), form.While(Bits((0,)), (Measure((0,), (0,)),))],
        [form.Assign((0,), 1)],
    ],
)
def test_what_cirq_cannot_say_is_declined(cirq_target, body):
    with pytest.raises(Declined):
        cirq_target.render(Program.of(1, body, 1))


@pytest.mark.parametrize(
    ("source", "is_unchanged"),
    [
        ("compiled = cirq.align_right(circuit)", True),
        ("compiled = circuit[:1]", False),
        ("compiled = circuit + circuit", False),
        ("compiled = circuit[::-1]", False),
        ("compiled = circuit\nfinal = qubits[::-1]", False),
    ],
)
def test_an_output_goes_unread_only_where_it_is_the_input(cirq_target, source, is_unchanged):
    program = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
    (reply,) = cirq_target.run(program, [Recipe(source, EXACT)], 5)
    assert (reply.kind is Unchanged) is is_unchanged


def test_a_step_that_writes_into_a_gates_matrix_is_seen(cirq_target):
    program = Program.of(1, [Gate("unitary", (0,), data=form.Data(matrix=(0j, 1 + 0j, 1 + 0j, 0j)))])
    source = "compiled = circuit\nnext(circuit.all_operations()).gate._matrix[0, 1] *= -1"
    (reply,) = cirq_target.run(program, [Recipe(source, EXACT)], 5)
    assert reply.kind is CircuitOutput
