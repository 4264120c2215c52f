import pytest

from qfuzz.oracles.crash import judge_exception
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Gate, Program
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.settings import Settings
from support.planted import planted_target


def test_a_gate_on_the_wrong_number_of_qubits_never_reaches_the_kernel():
    with pytest.raises(Undecided, match="u3 on 2 qubits"):
        compare(Program.of(2, []), Program.of(2, [Gate("u3", (0, 1), (0.1, 0.2, 0.3))]))


@pytest.mark.parametrize(("sdk_frames", "verdict"), [(0, "error"), (1, "error"), (3, "undecided")])
def test_an_error_in_reading_is_ours_unless_it_comes_from_deep_in_the_sdk(sdk_frames, verdict):
    frames = [["qfuzz.targets.qiskit.hosted.readback", "read", 1]] + [["qiskit.circuit", "_define", 1]] * sdk_frames
    raised = Raised(stage="read", classes=["ValueError"], message="no", frames=frames, component=None)
    assert judge_exception(raised, planted_target().compiler, Settings()).verdict == verdict
