"""Listed bugs, met through steps that their entries do not name."""

from dataclasses import replace

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.triage.culprits import with_culprit
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.program.form import Data, Gate, Measure, Program, Register, Symbol
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Device, Settings, Step

LISTED = {name: entry.finding for name, entry in choose_baseline(None).entries.items()}


def release(text):
    return open_target(TargetRequest(text))


def culprit(target, finding):
    blamed = with_culprit(finding, Trial(target, finding.judgement, 10))
    return blamed and (blamed.component, blamed.id)


def test_a_misbound_atan2_is_one_bug_whichever_pass_wrote_it():
    with release("tket==2.18.5") as target:
        (blamed,) = {culprit(target, LISTED[name]) for name in ("5ce97e60", "4aa682df", "f988114b")}
        assert blamed[0] == "atan2 in Circuit.symbol_substitution"
        # These outputs hold an atan2 too, which is bound rightly.
        assert {culprit(target, LISTED[name]) for name in ("83c6a38d", "38a6c802", "3f8192b0")} == {None}


def test_a_control_that_binding_closes_is_not_the_fault_of_the_step_that_opened_it():
    program = replace(Program.of(1, [Gate("rx", (0,), (Symbol("a"),))]), bindings=(Data(a=1.0),))
    with release("tket==2.18.5") as target:
        blamed = [
            culprit(target, replace(LISTED["373d6df4"], case=Case(program, Settings((step,)))))
            for step in (Step("QControlBox", Data(control_state=(state,))) for state in (False, True))
        ]
    assert blamed[0][0] == "open controls in Circuit.symbol_substitution"
    assert blamed[1] is None


def test_a_preset_that_varies_is_blamed_on_its_first_pass_that_does():
    star = Device(8, tuple((0, spoke) for spoke in range(1, 8)), basis=("rz", "sx", "cx"))
    settings = Settings((Step("transpile", Data(optimization_level=2, repeated=True)),), star)
    program = Program.of(7, [Gate("cx", (0, 1)), Gate("cx", (0, 2))])
    idle_qubits = replace(LISTED["53cac9fd"], case=Case(program, settings))
    with release("qiskit==2.6.3") as target:
        assert culprit(target, idle_qubits) == ("VF2Layout", "654fdd6a")
        assert culprit(target, LISTED["53cac9fd"])[0] == "UnitarySynthesis"


def test_a_bug_that_needs_another_order_of_strings_is_not_called_fixed():
    program = replace(Program.of(3, [Measure((1,), (0,)), Measure((2,), (0,))], 1), cregs=(Register("cr", 1),))
    finding = replace(LISTED["3f737a7e"], case=replace(LISTED["3f737a7e"].case, program=program))
    with release("cirq==1.7.0") as target:
        assert replay(target, finding, 10).result is Replayed.STILL_FAILS
        assert target.value_of("", "__import__('os').environ['PYTHONHASHSEED']") == "0"
