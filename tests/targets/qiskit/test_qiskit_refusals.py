from dataclasses import replace

import pytest

from qfuzz.oracles.crash import judge_exception
from qfuzz.program.form import Assign, Break, Data, For, Gate, Inverse, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.settings import Case, Device, Settings, Step
from support.planted import case_of, gates, planted_target

MISALIGNED = "Time interval 100 is not divisible by alignment 8 between two nodes."
ONE_WAY = "would be supported on [0, 1] if the direction was swapped, but no rules are known to do that."


@pytest.mark.parametrize(
    ("step", "message", "verdict"),
    [
        ("transpile", "Number of qubits greater than device.", "refused"),
        ("PadDynamicalDecoupling", MISALIGNED, "refused"),
        ("transpile", MISALIGNED, "fail"),  # a preset aligns its own schedule
        ("GateDirection", f"'Bit-flip Oracle {ONE_WAY}", "refused"),
        ("GateDirection", f"'cx_o0 {ONE_WAY}", "refused"),
        ("GateDirection", f"'cx {ONE_WAY}", "fail"),
        ("GateDirection", f"\"'ecr' {ONE_WAY}", "fail"),
    ],
)
def test_a_documented_limit_is_a_refusal_only_where_it_is_documented(step, message, verdict):
    raised = Raised(
        stage="compile",
        classes=["TranspilerError", "QiskitError"],
        message=message,
        frames=[["qiskit.transpiler", "run", 1]],
        component=None,
    )
    assert judge_exception(raised, planted_target().compiler, Settings((Step(step),))).verdict == verdict


@pytest.mark.parametrize(
    ("message", "step", "edges", "verdict"),
    [
        ("A connected component of the DAGCircuit is too large", Step("transpile"), ((0, 1), (2, 3)), "refused"),
        ("A connected component of the DAGCircuit is too large", Step("transpile"), ((0, 1), (1, 2), (2, 3)), "fail"),
        ("cannot implement all edges", Step("Commuting2qGateRouter", Data(num_swap_layers=1)), None, "refused"),
        ("cannot implement all edges", Step("Commuting2qGateRouter"), None, "fail"),
    ],
)
def test_a_refusal_needs_settings_that_give_cause_for_it(message, step, edges, verdict):
    raised = Raised(
        stage="compile",
        classes=["TranspilerError"],
        message=message,
        frames=[["qiskit.transpiler", "run", 1]],
        component=None,
    )
    assert judge_exception(raised, planted_target().compiler, Settings((step,), Device(4, edges))).verdict == verdict


def test_a_light_cone_needs_a_measurement(examiner):
    with pytest.raises(Declined, match="without a plain measurement"):
        examiner.judge(case_of(Program.of(1, [Assign((0,), 1), *gates("x 0")], 1), "LightCone"))


def test_an_approximation_keeps_its_allowance_when_a_later_pass_shortens_it(examiner):
    program = Program.of(1, [Gate("u3", (0,), (0.0, 0.0, 0.5))])
    assert examiner.judge(case_of(program, "SolovayKitaev", "Optimize1qGatesDecomposition")).verdict == "pass"


@pytest.mark.parametrize("name", ["dcx", "iswap"])
def test_a_gate_that_only_has_a_standard_name_is_not_converted_to_pauli_rotations(examiner, name):
    program = Program.of(2, [Gate(name, (0, 1), modifiers=(Inverse(),))])
    steps = Step("HighLevelSynthesis"), Step("ConvertToPauliRotations")
    with pytest.raises(Declined, match="no standard gate"):
        examiner.judge(Case(program, Settings(steps, Device(2, basis=("rz", "rx", "ecr")))))


def test_the_clifford_t_preset_gets_no_target_with_break(examiner):
    device = Device(1, basis=("h", "t"), options=Data(target=True))
    settings = Settings((Step("generate_preset_clifford_t_pass_manager"),), device)
    with pytest.raises(Declined, match="no part of"):
        examiner.judge(Case(Program.of(1, [For((1,), (Break(),))]), settings))
    assert examiner.judge(Case(Program.of(1, [For((1,), tuple(gates("t 0")))]), settings)).verdict == "pass"


def test_a_dependency_graph_may_commute_gates_that_nearly_do(examiner):
    program = Program.of(2, [Gate("xx_plus_yy", (0, 1), (2e-6, 0.0)), *gates("z 0")])
    assert examiner.judge(case_of(program, "dag_to_dagdependency")).verdict == "pass"


def test_an_expression_that_aer_says_it_lacks_is_a_refusal():
    raised = Raised(
        stage="compile",
        classes=["AerError", "QiskitError"],
        message="unsupported expression is used: <class 'Index'>",
        frames=[["qiskit_aer.backends", "run", 1]],
        component=None,
    )
    compiler, settings = planted_target().compiler, Settings((Step("AerSimulator.automatic"),))
    assert judge_exception(raised, compiler, settings).verdict == "refused"
    assert judge_exception(replace(raised, message="simulation failed"), compiler, settings).verdict == "fail"


@pytest.mark.parametrize(
    ("basis", "verdict"),
    [("csdg h", "refused"), ("rz", "refused"), ("rz h cx", "refused"), ("csdg u", "fail"), ("rz sx cx", "fail")],
)
def test_synthesis_may_give_up_only_without_an_euler_basis(basis, verdict):
    raised = Raised(["QiskitError"], "Failed to decompose unitary", "compile", [["qiskit.transpiler", "run", 1]])
    settings = Settings((Step("UnitarySynthesis"),), Device(2, basis=tuple(basis.split())))
    assert judge_exception(raised, planted_target().compiler, settings).verdict == verdict
