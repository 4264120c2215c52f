"""Subjects, contracts, conformance and blame."""

from math import pi

import pytest

from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Bits, Data, Gate, If, Measure, Program, Register, While
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.settings import Case, Device, Settings, Step

BELL = [Gate("h", (0,)), Gate("cx", (0, 1))]
FEEDBACK = Program.of(2, [Gate("h", (0,)), Measure((0,), (0,)), If(Bits((0,)), (Gate("x", (1,)),))], 1)


def steps(*names, device=None, **options):
    return Settings((*map(Step, names[:-1]), Step(names[-1], Data(options))), device)


def test_transformers_of_every_kind_are_found(cirq_target):
    assert {"eject_z", "RouteCQC", "CZGaugeTransformer"} <= set(cirq_target.compiler.info.passes)


LINE = Device(3, ((0, 1), (1, 2)))


@pytest.mark.parametrize(
    ("program", "settings", "fault", "rule"),
    [
        (FEEDBACK, steps("align_left"), "compiled = compiled[::-1]", "control before measurement"),
        (FEEDBACK, steps("align_left"), "compiled = compiled + compiled[1:2]", "number of records"),
        (FEEDBACK, steps("defer_measurements"), "compiled = circuit", "classical control left"),
        (Program.of(2, BELL), steps("optimize_for_target_gateset"), "compiled = circuit", "gate outside the gate set"),
        (
            Program.of(2, BELL),
            steps("optimize_for_target_gateset"),
            "compiled = cirq.Circuit(cirq.CircuitOperation(circuit.freeze()))",
            "gate outside the gate set",
        ),
        (Program.of(3, BELL), steps("RouteCQC", device=LINE), "compiled += cirq.CZ(q[0], q[2])", "uncoupled qubits"),
        (Program.of(3, BELL), steps("RouteCQC", device=LINE), "compiled += cirq.X(cirq.q(7))", "qubit outside"),
        (Program.of(2, BELL), steps("two_qubit_matrix_to_cz_operations"), "compiled *= 5", "too many two-qubit gates"),
        (Program.of(2, BELL), steps("kak_decomposition"), "compiled += cirq.rz(np.nan)(q[0])", "angle not finite"),
    ],
)
def test_planted_violations_are_caught(cirq_target, cirq_examiner, program, settings, fault, rule):
    honest = cirq_target.compiler.recipe(program, settings)
    faulty = Recipe(f"{honest.source}\n{fault}", honest.contract, honest.layout, honest.problems)
    good, bad = (
        result.judgement for result in cirq_examiner.open(program).run([(settings, honest), (settings, faulty)])
    )
    assert good.verdict is Verdict.PASS
    assert bad.kind is Kind.INVALID_OUTPUT and rule in bad.message


def test_a_preset_is_traced_through_its_stages(cirq_target):
    program = Program.of(2, BELL)
    (reply,) = cirq_target.run(
        program, [cirq_target.compiler.traced(program, steps("optimize_for_target_gateset"))], 20
    )
    names = [snapshot.name for snapshot in reply.answer.snapshots]
    assert names[:2] == ["expand_composite", "merge_k_qubit_unitaries"]
    assert set(names) <= set(cirq_target.compiler.subjects)


def test_an_exception_names_its_transformer(cirq_target):
    raised = cirq_target.evaluate("", "cirq.merge_k_qubit_unitaries(cirq.Circuit(), k=0)")
    assert raised.component == "merge_k_qubit_unitaries"


WIDE_MATRIX = Gate("rc3x", (0, 1, 2, 3))
UNTIL_ZERO = While(Bits((0,)), (Gate("h", (0,)), Measure((0,), (0,))), body_first=True)


@pytest.mark.parametrize(
    ("program", "settings", "verdict"),
    [
        # Before Cirq 1.7 the flip becomes an invert mask, and the qubit ends in the other state.
        (Program.of(1, [Gate("x", (0,)), Measure((0,), (0,))], 1), steps("eject_phased_paulis"), Verdict.PASS),
        # A gate set leaves what has no decomposition, or refuses it on request.
        (Program.of(4, [WIDE_MATRIX]), steps("optimize_for_target_gateset"), Verdict.PASS),
        (Program.of(4, [WIDE_MATRIX]), steps("optimize_for_target_gateset", ignore_failures=False), Verdict.REFUSED),
        (Program.of(1, [UNTIL_ZERO], 1), steps("expand_composite"), Verdict.REFUSED),
        (Program.of(3, [Gate("ccx", (0, 1, 2))]), steps("RouteCQC", device=LINE), Verdict.REFUSED),
        (
            Program.of(1, [Measure((0,), (0,))], 1),
            steps("measure_single_paulistring", "drop_terminal_measurements"),
            Verdict.REFUSED,
        ),
        # Idle qubits have no placement.
        (Program.of(3, [Gate("rx", (2,), (pi / 3,))]), steps("RouteCQC", device=LINE), Verdict.PASS),
        (FEEDBACK, steps("add_qutrit", "align_right"), Verdict.PASS),
        (FEEDBACK, steps("Circuit.to_qasm", version="3.0"), Verdict.PASS),
    ],
)
def test_documented_behaviour_is_no_alarm(cirq_examiner, program, settings, verdict):
    assert cirq_examiner.judge(Case(program, settings)).verdict is verdict


@pytest.mark.parametrize(
    "settings",
    [
        steps("add_qutrit", "eject_z"),
        steps("Circuit.to_qasm", "eject_z"),
        steps("RouteCQC", "kak_decomposition", device=LINE),
        steps("RouteCQC", device=Device(3, ((0, 1),))),
        steps("RouteCQC"),
        steps("three_qubit_matrix_to_operations"),
        steps("optimize_for_target_gateset", reorder_operations=True),
    ],
)
def test_broken_preconditions_are_declined(cirq_target, settings):
    with pytest.raises(Declined):
        cirq_target.compiler.recipe(Program.of(2, BELL), settings)


def test_an_odd_name_is_never_evaluated(cirq_target):
    program = Program((Register("q", 1),), (Register("c'), 1/0, ('", 1),), (Measure((0,), (0,)),))
    with pytest.raises(Declined):
        cirq_target.compiler.recipe(program, steps("repr"))


def test_a_pauli_measurement_keeps_the_path_of_its_key(cirq_examiner):
    case = Case(FEEDBACK, steps("with_key_path_prefix", "measure_single_paulistring"))
    assert cirq_examiner.judge(case).verdict is Verdict.PASS


def test_symbolizing_passes_over_tags_that_are_not_text(cirq_examiner):
    triangle = Program.of(3, [Gate("cz", pair) for pair in ((0, 1), (1, 2), (0, 2))])
    routing = Step("RouteCQC", Data(tag_inserted_swaps=True))
    settings = Settings((routing, Step("symbolize_single_qubit_gates_by_indexed_tags")), LINE)
    assert cirq_examiner.judge(Case(triangle, settings)).verdict is Verdict.PASS
