import pytest

from qfuzz.oracles.crash import judge_exception
from qfuzz.targets.settings import Settings, Step
from support.planted import planted_target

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
