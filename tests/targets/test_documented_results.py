"""Steps are held to the results and the accuracy that their compilers document, and scripts prove a breach."""

import contextlib
from dataclasses import replace

import pytest

from qfuzz.crashes.triage.steps import prove, untriaged
from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Barrier, Bits, Data, Gate, If, Measure, Program, Reset
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.target import Target
from support.circuits import gate, measure, program

MEASURED = program(gate("h", 0), measure(0, 0), gate("rz", 0, 0.3), Barrier((0, 1)), measure(0, 0), measure(1, 1))
INVERTED = program(gate("h", 0), gate("rz", 0, 0.3), Measure((0,), (0,), (0,)), measure(1, 1))
RESET = program(gate("h", 0), gate("cx", 0, 1), Reset((0,)))
ANGLES = program(gate("rz", 0, 0.01), gate("rx", 0, 1.0), gate("cx", 0, 1), gate("ry", 1, -2.0))
ROUND = Step("RoundAngles", Data(n=3))
NO_RZ = "compiled.data = [item for item in compiled.data if item.name != 'rz']"


@pytest.fixture(scope="module")
def targets():
    with contextlib.ExitStack() as stack:
        yield {name: stack.enter_context(Target(name)) for name in ("qiskit", "tket", "cirq")}


def case_of(source, *steps, device=None):
    return Case(source, Settings(tuple(Step(step) if isinstance(step, str) else step for step in steps), device))


def judge(target, case):
    return Examiner(target, 20).judge(case)


def spoil(monkeypatch, target, statements):
    recipe = target.compiler.recipe

    def spoiled(*case):
        sound = recipe(*case)
        return replace(sound, source=f"{sound.source.rstrip()}\n{statements}\n")

    monkeypatch.setattr(target.compiler, "recipe", spoiled)


def script_of(target, case, judgement):
    finding = prove(target, untriaged(target, case, judgement), 20)
    assert finding.outcome == "confirmed", finding.note
    assert "qfuzz" not in finding.script
    return finding.script


@pytest.mark.parametrize(
    ("name", "source", "step", "fault", "symptom"),
    [
        ("qiskit", MEASURED, "RemoveFinalMeasurements", NO_RZ, "another operation is changed"),
        ("qiskit", MEASURED, "RemoveFinalMeasurements", "del compiled.data[1]", "another operation is changed"),
        ("qiskit", MEASURED, "RemoveFinalMeasurements", "compiled = circuit", "a final operation is left"),
        ("qiskit", MEASURED, "RemoveFinalMeasurements", "compiled.add_bits([Clbit()])", "the wrong bits are removed"),
        ("qiskit", MEASURED, "QuantumCircuit.remove_final_measurements", NO_RZ, "another operation is changed"),
        ("qiskit", RESET, "RemoveFinalReset", "del compiled.data[0]", "another operation is changed"),
        ("qiskit", RESET, "RemoveFinalReset", "compiled = circuit", "a final reset is left"),
        ("cirq", INVERTED, "drop_terminal_measurements", "compiled = compiled[:2]", "not the documented result"),
        ("cirq", INVERTED, "dephase_measurements", "compiled = compiled[:2]", "not the documented result"),
        (
            "cirq",
            INVERTED,
            "dephase_measurements",
            "compiled = compiled.map_operations(lambda op: op if cirq.has_unitary(op) else cirq.phase_damp(.9)(*op.qubits))",  # noqa: E501
            "not the documented result",
        ),
        ("cirq", ANGLES, "RandomizedMeasurements", "compiled = compiled[1:]", "not the documented result"),
        ("tket", ANGLES, ROUND, "compiled = previous", "not the rounded circuit"),
        ("tket", ANGLES, ROUND, "RoundAngles(1).apply(compiled)", "not the rounded circuit"),
    ],
)
def test_a_step_that_changes_the_meaning_is_held_to_its_result(
    targets, monkeypatch, name, source, step, fault, symptom
):
    target, case = targets[name], case_of(source, step)
    assert judge(target, case).verdict == "pass"
    spoil(monkeypatch, target, fault)
    judgement = judge(target, case)
    assert (judgement.kind, judgement.symptom) == ("invalid-output", symptom)
    sound = script_of(target, case, judgement).replace(fault, "pass")
    assert target.run_script(sound, 20).status == 0


def test_a_measurement_that_a_condition_reads_is_not_final(targets, monkeypatch):
    case = case_of(program(measure(0, 0), If(Bits((0,)), (gate("x", 1),))), "RemoveFinalMeasurements")
    spoil(monkeypatch, targets["qiskit"], "compiled = circuit.copy()\ndel compiled.data[0]")
    assert judge(targets["qiskit"], case).symptom == "a measurement that a later operation reads is removed"
    spoil(monkeypatch, targets["qiskit"], "compiled = circuit")
    assert judge(targets["qiskit"], case).verdict == "pass"


@pytest.mark.parametrize("step", ["SynthesizeRZRotations", "Split2QUnitaries", "Decompose", "Unroll3qOrMore"])
def test_an_accurate_pass_may_not_be_off_by_a_small_angle(targets, monkeypatch, step):
    case = case_of(program(gate("rz", 0, 0.3), gate("rz", 1, 1.1), gate("ccx", 0, 1, 2)), step)
    assert judge(targets["qiskit"], case).verdict == "pass"
    spoil(monkeypatch, targets["qiskit"], "compiled.rx(1e-5, 0)")
    assert judge(targets["qiskit"], case).kind == "precision"


def test_taking_gates_apart_is_allowed_an_error_only_where_there_may_be_a_matrix(targets):
    def contract(source, *steps):
        return targets["qiskit"].compiler.recipe(source, case_of(source, *steps).settings).contract

    matrix = program(Gate("unitary", (0,), data=Data(matrix=(0j, 1 + 0j, 1 + 0j, 0j))))
    assert contract(ANGLES, "Decompose", "Decompose") == EXACT
    assert [one.source for one in contract(matrix, "Decompose").allowances] == ["documented"]
    assert contract(ANGLES, "ConsolidateBlocks", "Decompose").per_gate > contract(ANGLES, "ConsolidateBlocks").per_gate


@pytest.mark.parametrize("source", [Program.of(1, []), Program.of(3, [gate("x", 0), measure(0, 0)], 1)])
def test_a_qubit_that_tket_removed_is_gone_at_both_ends(targets, source):
    case = case_of(source, "FlattenRelabelRegistersPass", "Circuit.replace_SWAPs")
    assert judge(targets["tket"], case).verdict == "pass"


def test_an_operation_that_cannot_be_read_is_an_invalid_output(targets):
    options = Data(target=True, one_gate_per_edge=True)
    device = Device(3, ((0, 1), (1, 2)), True, ("rz", "h", "ecr", "cx"), options)
    case = case_of(program(gate("cx", 2, 0)), "TrivialLayout", "SabreSwap", "BasisTranslator", device=device)
    judgement = judge(targets["qiskit"], case)
    if judgement.verdict == "pass":
        pytest.skip("this release of Qiskit makes no such operation")
    assert (judgement.kind, judgement.symptom) == ("invalid-output", "an operation cannot be read")
    script_of(targets["qiskit"], case, judgement)


def test_a_light_cone_has_the_tolerance_of_the_commutation_checker(targets, monkeypatch):
    case = case_of(program(gate("rx", 0, 2e-6), measure(0, 0)), "LightCone")
    assert judge(targets["qiskit"], case).verdict == "pass"
    spoil(monkeypatch, targets["qiskit"], "compiled.data.insert(0, (RXGate(1e-3), [0], []))")
    assert judge(targets["qiskit"], case).verdict == "fail"
