import pytest

from qfuzz.crashes.triage.steps import triage
from qfuzz.oracles.reconsider import NOT_OFFERED_AGAIN
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data, Gate, Measure, Program
from qfuzz.program.walk import count_ops
from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Declined
from qfuzz.targets.own.hosted.survey import survey
from qfuzz.targets.own.target import known_sdks
from qfuzz.targets.request import TargetRequest, requests_for
from support.own_targets import FOLDER, confirmed, gates, judge, judge_generated, open_own, status_of_script

CORRECT = {
    "qiskit": ("CancelPairs", "instance", "analysis", "routing_manager", "shift_phase"),
    "tket": ("routing",),
    "cirq": ("Repack",),
}
FAULTY = {
    "qiskit": ("CancelTooMuch", "faulty_manager", "no_measurements"),
    "tket": ("drop_t", "faulty_sequence"),
    "cirq": ("drop_swaps",),
}
BUSY = gates("h:0 cx:0,1 s:1 s:1 t:2 swap:0,2 x:0 cz:1,2", 3)
MEASURED = Program.of(1, [Gate("h", (0,)), Measure((0,), (0,))], 1)


@pytest.fixture(scope="module")
def targets():
    opened = {sdk: open_own(sdk, *(f"{sdk}_passes:{n}" for n in CORRECT[sdk] + FAULTY[sdk])) for sdk in CORRECT}
    yield opened
    for target in opened.values():
        target.close()


@pytest.mark.parametrize(("sdk", "name"), [(sdk, name) for sdk in CORRECT for name in CORRECT[sdk]])
def test_a_correct_pass_raises_no_alarm(targets, sdk, name):
    judgements = judge_generated(targets[sdk], f"{sdk}_passes:{name}", 50)
    assert len(judgements) >= 15
    kept = [judgement for judgement in judgements if NOT_OFFERED_AGAIN not in judgement.message]
    assert {judgement.verdict for judgement in kept} == {Verdict.PASS}


@pytest.mark.parametrize(
    ("sdk", "name", "component", "size"),
    [
        ("qiskit", "CancelTooMuch", "qiskit_passes:CancelTooMuch", 2),
        ("qiskit", "faulty_manager", "CancelTooMuch", 2),
        ("tket", "drop_t", "tket_passes:drop_t", 1),
        ("tket", "faulty_sequence", "drop_t", 1),
        ("cirq", "drop_swaps", "cirq_passes:drop_swaps", 1),
    ],
)
def test_a_planted_fault_is_blamed_and_reduced(targets, sdk, name, component, size):
    finding = confirmed(targets[sdk], f"{sdk}_passes:{name}", BUSY)
    assert (finding.kind, finding.component, count_ops(finding.case.program)) == (Kind.MISCOMPILE, component, size)


def test_an_earlier_finding_does_not_make_a_users_pass_the_sdks(targets):
    first = confirmed(targets["qiskit"], "qiskit_passes:faulty_manager", BUSY)
    assert triage(targets["qiskit"], first.case, first.judgement, known=[first]).component == "CancelTooMuch"


def test_the_reproducer_runs_from_another_folder(targets, tmp_path):
    assert status_of_script(confirmed(targets["qiskit"], "qiskit_passes:CancelTooMuch", BUSY), tmp_path) == 1


def test_the_contract_decides(targets):
    shift, picky = "qiskit_passes:shift_phase", "qiskit_passes:no_measurements"
    assert judge(targets["qiskit"], picky, MEASURED).kind is Kind.CRASH
    with pytest.raises(Declined):
        judge(targets["qiskit"], "qiskit_passes:routing_manager", gates("h:4", 5))
    with open_own("qiskit", shift, picky, contract="phase refuses=ValueError") as target:
        assert judge(target, shift, BUSY).kind is Kind.GLOBAL_PHASE
        assert judge(target, picky, MEASURED).verdict is Verdict.REFUSED
        assert target.version != targets["qiskit"].version


def test_each_pass_goes_to_its_own_sdk(monkeypatch):
    monkeypatch.chdir(FOLDER)
    assert requests_for((), ("tket_passes:drop_t", "qiskit_passes:shift_phase")) == [
        TargetRequest("qiskit", ("qiskit_passes:shift_phase",), str(FOLDER)),
        TargetRequest("tket", ("tket_passes:drop_t",), str(FOLDER)),
    ]


def test_built_in_passes_keep_their_own_request():
    own, plain = requests_for(("qiskit",), ("mine:Pass", "Optimize1qGates"))
    assert (own.own_passes, plain) == (("mine:Pass",), TargetRequest("qiskit"))


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("absent:Pass", "", "no module 'absent'"),
        ("qiskit_passes:Absent", "", "has no 'Absent'; it defines CancelPairs"),
        ("qiskit_passes:number", "", "is of type int, not a Qiskit pass"),
        ("qiskit_passes:NeedsArguments", "", "name an instance"),
        ("qiskit_passes:returns_nothing", "qiskit", "must return a qiskit circuit"),
        ("qiskit_passes:CancelPairs", "tket", "is for qiskit, not tket"),
    ],
)
def test_an_unusable_name_is_explained(monkeypatch, name, target, message):
    monkeypatch.syspath_prepend(FOLDER)
    assert message in survey(known_sdks(), str(FOLDER), [name], target)[name]["error"]


def test_an_edit_changes_the_digest(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    digests = set()
    for comment in ("# first", "# second"):
        (tmp_path / "edited_pass.py").write_text(f"def keep(circuit):\n    return circuit  {comment}\n")
        digests.add(survey(known_sdks(), str(tmp_path), ["edited_pass:keep"], "qiskit")["edited_pass:keep"]["digest"])
    assert len(digests) == 2


@pytest.mark.parametrize(
    ("passes", "options", "message"),
    [
        (("broken:Pass",), {}, r"broken does not import: ZeroDivisionError: .* \(broken.py, line 2\)"),
        (("broken.py:Pass",), {}, "write module:Name"),
        (("os:x; print(1)",), {}, "write module:Name"),
        ((), {"contract": "phase"}, "--contract describes your own code"),
        (("mine:Pass",), {"gates": "h"}, "use --contract gates=LIST"),
    ],
)
def test_bad_usage(monkeypatch, tmp_path, passes, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.py").write_text("print('loading')\n1 / 0\n")
    with pytest.raises(TargetError, match=message):
        requests_for((), passes, Data(options))
