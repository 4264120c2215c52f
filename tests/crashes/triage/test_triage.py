import sys
from dataclasses import replace

import pytest

from qfuzz.crashes.export import run_script
from qfuzz.crashes.finding import Outcome, decode_finding, encode_finding
from qfuzz.crashes.reduce.reducer import Reducer
from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.reproducer import proofs
from qfuzz.crashes.reproducer.report import remarks_on
from qfuzz.crashes.triage import blame
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.crashes.triage.steps import prove, triage, untriaged
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.expressions import equals
from qfuzz.program.form import Call, Data, Definition, Delay, Gate, If, Measure, Program, Symbol
from qfuzz.targets.cirq.compiler import Cirq
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.target import Target
from support import planted
from support.planted import case_of, gates, planted_target, triaged

MIXED = Program.of(3, [*gates("h 0", "s 1", "cx 0 1", "t 2", "cz 1 2", "x 0"), Gate("gphase", (), (0.7,))])
DYNAMIC = Program.of(2, [*gates("h 0"), Measure((0,), (0,)), If(equals([0], 1), tuple(gates("x 1"))), *gates("h 1")], 1)


@pytest.mark.parametrize(
    ("fault", "program", "kind", "ops"),
    [
        ("DropsT", MIXED, Kind.MISCOMPILE, 1),
        ("SwapsOperands", MIXED, Kind.MISCOMPILE, 1),
        ("WrongLayout", MIXED, Kind.MISCOMPILE, 0),
        ("DropsQubit", MIXED, Kind.INVALID_OUTPUT, 0),
        ("LosesPhase", MIXED, Kind.GLOBAL_PHASE, 1),
        ("CrossesCondition", DYNAMIC, Kind.MISCOMPILE, 3),
        ("Segfaults", MIXED, Kind.CRASH, 1),
        ("Aborts", MIXED, Kind.CRASH, 1),
        ("Raises", MIXED, Kind.CRASH, 1),
        ("LeavesBasis", MIXED, Kind.INVALID_OUTPUT, 1),
    ],
)
def test_a_fault_inside_a_pipeline_is_blamed_reduced_and_proved(fault, program, kind, ops):
    finding = triaged(case_of(program, "Identity", fault))
    assert (finding.outcome, finding.kind, finding.component) == (Outcome.CONFIRMED, kind, fault)
    assert finding.case.settings.steps == (Step(fault),)
    assert len(finding.case.program.body) <= ops
    assert "qfuzz" not in finding.script
    assert decode_finding(encode_finding(finding)) == finding


def test_the_first_broken_pass_takes_the_blame():
    assert triaged(case_of(MIXED, "Identity", "DropsT", "SwapsOperands")).component == "DropsT"


def test_one_bug_has_one_id_and_two_bugs_in_one_pass_have_two():
    programs = [["h 0", "t 0"], ["t 1", "x 0", "t 0"], ["h 1", "cx 1 0"]]
    first, again, other = (triaged(case_of(Program.of(2, gates(*texts)), "TwoBugs")).id for texts in programs)
    assert first == again != other


def test_one_bug_seen_through_two_passes_is_one_finding():
    first = triaged(case_of(Program.of(1, gates("t 0")), "DropsT"))
    assert triaged(case_of(Program.of(1, gates("h 0", "t 0")), "TwoBugs"), known=[first]).id == first.id
    assert triaged(case_of(Program.of(2, gates("cx 0 1")), "TwoBugs"), known=[first]).id != first.id


def test_the_same_mistake_in_an_unrelated_pass_is_another_bug():
    first = triaged(case_of(Program.of(1, gates("t 0")), "DropsT"))
    assert triaged(case_of(Program.of(1, gates("t 0")), "DropsTToo"), known=[first]).id != first.id


def test_a_failure_that_comes_and_goes_is_flaky():
    findings = (triaged(case_of(MIXED, "Flaky")) for _ in range(6))  # by luck, one triage may see only failures
    finding = next(finding for finding in findings if finding.outcome is not Outcome.CONFIRMED)
    assert finding.outcome is Outcome.FLAKY
    assert 0 < finding.hit_rate < 1


def test_a_failure_that_never_recurs_is_given_no_hit_rate_in_words():
    target, program = planted_target(), Program.of(1, gates("s 0"))
    finding = triage(target, case_of(program, "Identity"), Examiner(target).judge(case_of(program, "Raises")))
    assert finding.outcome is Outcome.FLAKY
    assert remarks_on(finding) == ["No script shows it, so it may not be the compiler's fault."]


def test_a_fault_that_shows_only_in_a_busy_process_gets_a_script_that_repeats(tmp_path):
    target, case = planted_target(), case_of(Program.of(1, gates("s 0")), "RaisesLate")
    failure = Examiner(target).judge(case_of(case.program, "Raises"))
    finding = prove(target, untriaged(target, case, failure), 5)
    assert (finding.outcome, finding.hit_rate < 0.1) == (Outcome.FLAKY, True)
    assert replay(target, finding, 5).result is Replayed.STILL_FAILS
    for period, status, last_line in ((25, 1, "tries: 25"), (1000, 0, "tries: 200")):
        (tmp_path / "repro.py").write_text(finding.script.replace("% 25", f"% {period}"))
        ran = run_script(sys.executable, tmp_path / "repro.py", 5)
        assert (ran.status, ran.printed.splitlines()[-1]) == (status, last_line)


def test_a_proof_is_written_only_from_a_run_that_failed():
    target, program = planted_target(), Program.of(1, [Gate("rx", (0,), (0.3,)), *gates("t 0")])
    failure = Examiner(target).judge(case_of(program, "DropsT"))
    sound = prove(target, untriaged(target, case_of(program, "Identity"), failure), 5)
    assert (sound.outcome, sound.script) == (Outcome.UNCONFIRMED, "")
    late = prove(target, untriaged(target, case_of(program, "DropsTLate"), failure), 5)
    assert late.outcome is Outcome.FLAKY
    assert "distance > 0.01" in late.script


def test_a_failure_that_depends_on_the_host_is_sought_in_other_hosts(monkeypatch):
    target, case = planted_target(), case_of(MIXED, "DropsT")
    failure = Examiner(target).judge(case)
    immune = target.evaluate("", "__import__('os').getppid()").value
    elsewhere = f"if __import__('os').getppid() != {immune} and 't' in compiled.count_ops():\n"
    monkeypatch.setitem(planted.FAULTS, "DropsT", f"{elsewhere}    compiled = compiled.copy_empty_like()")
    finding = triage(target, case, failure)
    assert (finding.outcome, len(finding.case.program.body)) == (Outcome.CONFIRMED, 1)


def test_a_failure_that_needs_a_cache_keeps_the_history_that_fills_it():
    history = [case_of(Program.of(1, gates(f"{name} 0")), "Caches") for name in ("h", "x", "sx", "s", "h")]
    target = planted_target()
    for earlier in history:
        Examiner(target).judge(earlier)
    finding = triaged(case_of(MIXED, "Caches"), history=history)
    assert (finding.outcome, finding.history) == (Outcome.CONFIRMED, (history[2],))
    assert "earlier compilation" in remarks_on(finding)[0]
    assert not remarks_on(untriaged(target, finding.case, finding.judgement, history))
    assert replay(target, finding, 5).result is Replayed.STILL_FAILS
    assert replay(target, replace(finding, history=()), 5).result is Replayed.FIXED


def test_a_timeout_is_a_hang_only_if_it_recurs_with_the_long_limit():
    program = Program.of(1, gates("s 0"))
    assert triaged(case_of(program, "Loops"), timeout=1.5).outcome is Outcome.CONFIRMED
    assert triaged(case_of(program, "IsSlow"), timeout=1.5).outcome is Outcome.DISMISSED


def test_a_hang_inside_a_preset_is_blamed_on_the_pass_that_is_running(monkeypatch):
    stalls = "def stall(self, dag):\n    while True: pass\nHighLevelSynthesis.run = stall\n"
    case = Case(Program.of(1, gates("h 0")), Settings((Step("transpile"),), Device(1, basis=("rz", "sx"))))
    with Target("qiskit") as target:
        trial = Trial(target, Judgement(Verdict.FAIL, Kind.HANG), 0.5)
        assert blame.hanging_pass(case, trial) is None
        render = target.render
        monkeypatch.setattr(target, "render", lambda program: stalls + render(program))
        assert blame.hanging_pass(case, trial) == "HighLevelSynthesis"


def test_an_alarm_that_its_script_does_not_confirm_is_not_a_finding(monkeypatch):
    case = case_of(Program.of(1, gates("h 0")), "Identity")
    false_alarm = Examiner(planted_target()).judge(case_of(MIXED, "DropsT"))
    monkeypatch.setattr(Examiner, "judge", lambda self, case: false_alarm)
    assert triage(planted_target(), case, false_alarm).outcome is Outcome.UNCONFIRMED


def test_replay_tells_a_fix_from_another_failure(monkeypatch):
    finding, target = triaged(case_of(MIXED, "DropsT")), planted_target()
    assert replay(target, finding, 5).result is Replayed.STILL_FAILS
    monkeypatch.setitem(planted.FAULTS, "DropsT", "[][0]")
    assert replay(target, finding, 5).result is Replayed.COULD_NOT_RUN
    monkeypatch.setitem(planted.FAULTS, "DropsT", planted.FAULTS["Identity"])
    assert replay(target, finding, 5).result is Replayed.FIXED
    unknown = replace(finding, case=replace(finding.case, settings=Settings((Step("NoSuchPass"),))))
    assert replay(target, unknown, 5).result is Replayed.COULD_NOT_RUN


def test_replay_restarts_a_compiler_that_hashes_addresses_before_it_says_fixed(monkeypatch):
    finding, target = triaged(case_of(MIXED, "DropsT")), planted_target()
    immune = target.evaluate("", "__import__('os').getppid()").value
    elsewhere = f"if __import__('os').getppid() != {immune}:\n    compiled = compiled.copy_empty_like()"
    monkeypatch.setitem(planted.FAULTS, "DropsT", elsewhere)
    assert replay(target, finding, 5).result is Replayed.FIXED
    monkeypatch.setattr(target.compiler, "hashes_addresses", True)
    assert replay(target, finding, 5).result is Replayed.STILL_FAILS


def test_a_pass_that_only_chokes_on_a_wrong_circuit_is_not_blamed(monkeypatch):
    monkeypatch.setattr(blame, "_without_leading_steps", lambda case, trial: case)  # as when it cannot be read back
    finding = triaged(case_of(Program.of(1, gates("h 0")), "AddsS", "Raises"))
    assert (finding.component, finding.kind) == ("AddsS", Kind.MISCOMPILE)


def test_a_hang_that_the_baseline_holds_is_not_waited_for_again():
    case = case_of(Program.of(1, gates("s 0")), "Loops")
    listed = replace(triaged(case, timeout=1), script="", note="")
    again = triaged(case, timeout=1, known=[listed])
    assert (again.id, again.outcome, again.note) == (listed.id, Outcome.CONFIRMED, "")
    assert "setitimer" in again.script
    assert "no result" in triaged(case, timeout=1, known=[replace(listed, version="0.1")]).note


def test_an_error_that_the_baseline_holds_is_not_reduced_again(monkeypatch):
    listed = replace(triaged(case_of(Program.of(1, gates("s 0")), "Raises")), script="")
    monkeypatch.setattr(Reducer, "run", lambda self: pytest.fail("it was reduced"))
    again = triaged(case_of(MIXED, "Raises"), known=[listed])
    assert (again.id, again.case, again.outcome) == (listed.id, listed.case, Outcome.CONFIRMED)


def test_a_step_that_also_changes_its_input_is_still_proved():
    finding = triaged(case_of(Program.of(1, gates("h 0")), "SpoilsItsInput"))
    assert (finding.outcome, finding.kind) == (Outcome.CONFIRMED, Kind.MISCOMPILE)


def test_a_wrong_gate_with_a_small_angle_is_a_miscompilation_and_not_lost_precision():
    case = case_of(Program.of(1, [Gate("rz", (0,), (0.002,))]), "DropsRz")
    assert Examiner(planted_target()).judge(case).kind is Kind.PRECISION
    assert triaged(case).kind is Kind.MISCOMPILE


def test_a_failure_that_needs_an_unused_process_is_still_reduced():
    planted_target().host.refresh()
    finding = triaged(case_of(MIXED, "FailsOnce", "Identity"))
    assert (finding.component, len(finding.case.program.body)) == ("FailsOnce", 1)


def test_an_error_that_a_longer_circuit_excuses_stays_with_the_pass_that_made_it(monkeypatch):
    pipeline = (
        "compiled = circuit.copy()\ncompiled.s(0)\nsnapshot('Guilty', compiled)\n"
        "longer = compiled.copy()\nlonger.x([0] * 400)\nsnapshot('Lengthens', longer)\n"
        "snapshot('Shortens', compiled)"
    )
    traced = Recipe(pipeline, replace(EXACT, tolerance=5e-3))
    monkeypatch.setattr(type(planted_target().compiler), "traced", lambda *_: traced)
    assert triaged(case_of(Program.of(1, gates("h 0")), "AddsS")).component == "Guilty"


def test_a_failure_that_needs_an_earlier_binding_is_proved():
    phase = Definition("phase", 1, (Gate("gphase", (), (Symbol("a"),)),), ("a",))
    program = Program.of(1, [Call(phase, (0,), (Symbol("b"),))])
    finding = triaged(case_of(replace(program, bindings=(Data(b=0.5), Data(b=2.0)))))
    assert (finding.outcome, finding.component) == (Outcome.CONFIRMED, "QuantumCircuit.assign_parameters")


def test_an_error_in_a_round_trip_is_blamed_on_the_half_that_raised_it():
    def blamed(source):
        return planted_target().evaluate(f"import io\n{source}", "0").component

    assert blamed("qpy.load(io.BytesIO(b'no QPY file' * 9))") == "qpy.load"
    assert blamed("qpy.dump(['no circuit'], io.BytesIO())") is None


def test_a_changed_delay_is_proved_where_the_sdk_takes_the_circuits_for_equal():
    finding = triaged(case_of(Program.of(1, [Delay((0,), 20, "ns")]), "StoresDelaysInTicks"))
    assert (finding.kind, finding.outcome) == (Kind.ROUNDTRIP, Outcome.CONFIRMED)


def test_a_proof_simulates_a_gate_that_a_pass_has_put_on_a_bit_too():
    source = (
        "circuit = QuantumCircuit(1, 1)\n"
        "circuit._append(qiskit.circuit.CircuitInstruction(XGate(), circuit.qubits, circuit.clbits))"
    )
    ones = "[abs(state[1]) for _, state in simulate(circuit, circuit.qubits, np.array([1, 0]))]"
    assert planted_target().evaluate(source, ones).value == [1]


def test_a_constructor_that_reorders_operations_is_proved_by_a_twin_built_step_by_step(monkeypatch):
    render, backwards = Cirq.render, "= (lambda *ops: cirq.Circuit(ops[::-1]))("
    monkeypatch.setattr(Cirq, "render", lambda *given: render(*given).replace("= cirq.Circuit(", backwards))
    case = Case(Program.of(1, gates("h 0", "s 0")), Settings(()))
    with Target("cirq") as target:
        finding = triage(target, case, Examiner(target).judge(case))
    assert (finding.outcome, finding.independent) == (Outcome.CONFIRMED, True)
    assert "InsertStrategy.NEW" in finding.script


def test_an_object_that_is_too_wide_for_a_matrix_gate_has_a_twin_that_is_written_out():
    evolution = Gate("pauli_evolution", (0, 1, 2, 3), (1.0,), data=Data(terms=[("XZZX", 1.0), ("ZZZZ", 0.5)]))
    program = Program.of(4, [evolution])
    with Target("tket") as target:
        ((twin, _, independent),) = proofs.twins(target, program, program)
        same = "bool(np.allclose(circuit.get_unitary(), compiled.get_unitary()))"
        assert target.evaluate(target.render(program) + twin, same).value is True
    assert "Box" not in twin
    assert not independent
