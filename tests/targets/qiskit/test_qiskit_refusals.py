import pytest

from qfuzz.oracles.crash import judge_exception
from qfuzz.program.form import Gate, Measure, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Settings, Step
from support.planted import case_of, gates, planted_target

MISALIGNED = "Time interval 100 is not divisible by alignment 8 between two nodes."


@pytest.mark.parametrize(
    ("step", "message", "verdict"),
    [
        ("transpile", "Number of qubits greater than device.", "refused"),
        ("PadDynamicalDecoupling", MISALIGNED, "refused"),
        ("transpile", MISALIGNED, "fail"),  # a preset aligns its own schedule
    ],
)
def test_a_documented_limit_is_a_refusal_only_where_it_is_documented(step, message, verdict):
    raised = {
        "stage": "compile",
        "classes": ["TranspilerError", "QiskitError"],
        "message": message,
        "frames": [["qiskit.transpiler", "run", 1]],
        "component": None,
    }
    assert judge_exception(raised, planted_target().compiler, Settings((Step(step),))).verdict == verdict


def test_a_light_cone_needs_a_final_measurement(examiner):
    with pytest.raises(Declined, match="final measurement"):
        examiner.judge(case_of(Program.of(1, [Measure((0,), (0,)), *gates("x 0")], 1), "LightCone"))


def test_an_approximation_keeps_its_allowance_when_a_later_pass_shortens_it(examiner):
    program = Program.of(1, [Gate("u3", (0,), (0.0, 0.0, 0.5))])
    assert examiner.judge(case_of(program, "SolovayKitaev", "Optimize1qGatesDecomposition")).verdict == "pass"
