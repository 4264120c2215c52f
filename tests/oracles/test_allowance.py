"""An allowance grows with the input alone, and stays well below a wrong gate."""

import functools
import operator
from types import SimpleNamespace

import pytest

from qfuzz.oracles.allowance import CAP, gates_run, thresholds
from qfuzz.oracles.conformance import judge_own_error
from qfuzz.oracles.equivalence import Comparison
from qfuzz.oracles.examine import Examination
from qfuzz.oracles.limits import EQUAL
from qfuzz.oracles.verdict import Judgement, Verdict
from qfuzz.program.form import Call, Definition, For, Program
from qfuzz.targets.claims import SameCircuit
from qfuzz.targets.client import Reply
from qfuzz.targets.contract import EXACT, Allowance, Contract
from qfuzz.targets.host.answers import CircuitOutput, Raised, Unchanged
from qfuzz.targets.settings import Settings
from support.circuits import gate, program

LOOSE = EXACT.allowing(Allowance(3e-4, "measured", "for the test"))


def judgement_of(source, output, contract):
    built = Reply.of(Unchanged())
    examiner = SimpleNamespace(target=SimpleNamespace(run=lambda *_: [built]), limit=1)
    body = [[op.name, list(op.qubits), list(op.params)] for op in output.body]
    answer = CircuitOutput([body], 1, 0, [0])
    return Examination(examiner, source).judge_answer(answer, SameCircuit(contract), Settings())


def judged(source, output, contract):
    judgement = judgement_of(source, output, contract)
    return judgement.kind or judgement.verdict


def test_a_long_output_earns_no_allowance():
    padded = program(gate("rz", 0, 0.004), *[gate("x", 0)] * 2000)
    assert judged(program(gate("rz", 0, 0.0)), padded, LOOSE) == "precision"


@pytest.mark.parametrize(
    ("angle", "verdict"), [(0.008, "pass"), (0.05, "undecided"), (0.25, "miscompile"), (0.785, "miscompile")]
)
def test_no_program_or_pipeline_is_long_enough_to_excuse_a_wrong_gate(angle, verdict):
    source = program(*[gate("x", 0)] * 2000)
    pipeline = functools.reduce(operator.and_, [LOOSE] * 10)
    assert judged(source, program(gate("rz", 0, angle)), pipeline) == verdict
    assert thresholds(source, pipeline).right == EQUAL + CAP


def test_a_stated_tolerance_is_never_called_a_fault_nor_passes_a_wrong_gate():
    source, stated = program(*[gate("x", 0)] * 100), Contract(tolerance=0.02)
    assert judged(source, program(gate("rz", 0, 0.03)), stated) == "pass"
    assert judged(source, program(gate("t", 0)), stated) == "undecided"


def test_a_pass_says_whether_it_was_proved(monkeypatch):
    source, output = program(gate("s", 0)), program(gate("t", 0), gate("t", 0))
    assert judgement_of(source, output, EXACT) == Judgement(Verdict.PASS)
    monkeypatch.setattr("qfuzz.oracles.claims.compare", lambda *_, **__: Comparison(0.0, proved=False))
    assert judgement_of(source, output, EXACT) == Judgement(Verdict.PASS, sampled=True)


def test_rounds_and_calls_count_as_they_run():
    twice = Definition("twice", 1, (gate("x", 0), gate("h", 0)))
    assert gates_run(Program.of(3, [For((0, 1, 2), (Call(twice, (0,)),)), gate("ccx", 0, 1, 2)])) == 3 * 2 + 9


@pytest.mark.parametrize(
    ("classes", "in_call", "module", "is_ours"),
    [
        (["KeyError", "LookupError"], False, "qfuzz.targets.qiskit.hosted.conformance", True),
        (["ValueError"], True, "qfuzz.targets.qiskit.hosted.layouts", True),
        (["RuntimeError"], True, "qfuzz.targets.tket.hosted.conformance", False),
        (["KeyError", "LookupError"], False, "qiskit.transpiler.layout", False),
    ],
)
def test_a_slip_in_a_check_of_the_output_is_no_crash_of_the_compiler(classes, in_call, module, is_ours):
    frames = [["<case>", "<module>", 1], [module, "check", 2]]
    raised = Raised(stage="inspect", classes=classes, message="", frames=frames, in_call=in_call)
    judgement = judge_own_error(raised)
    assert (judgement is not None and judgement.verdict == "error") is is_ours
