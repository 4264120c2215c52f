import os
import signal
import subprocess
import sys

import pytest

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program import gates as gate_table
from qfuzz.program.form import Program
from qfuzz.targets.client import Host, TargetError
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.devices import components, heavy_hex
from qfuzz.targets.host.answers import Died
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target, TargetSpec
from support.planted import case_of, gates, planted_target

PROGRAM = Program.of(1, gates("s 0"))


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("Segfaults", Kind.CRASH, "SIGSEGV"),
        ("Aborts", Kind.CRASH, "SIGABRT"),
        ("Loops", Kind.HANG, "no result"),
        ("Sleeps", Kind.HANG, "no result"),
        ("Floods", Kind.HANG, "no result"),
        pytest.param(
            "EatsMemory",
            Kind.CRASH,
            "MemoryError",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="no limit"),
        ),
    ],
)
def test_a_dying_compiler_costs_one_case_of_its_batch(fault, kind, words):
    target = planted_target()
    cases = [case_of(PROGRAM, name) for name in ("Identity", fault, "Identity")]
    batch = [(case.settings, target.compiler.recipe(PROGRAM, case.settings)) for case in cases]
    before, during, after = (result.judgement for result in Examiner(target, 0.3).open(PROGRAM).run(batch))
    assert before.verdict is after.verdict is Verdict.PASS
    assert during.kind is kind
    assert words in during.message


def test_the_time_limit_ends_a_host_without_running_any_code_in_it():
    answer = planted_target().host.ask_once("evaluate", 0.1, source="while True: pass", expression="0")
    assert answer == Died(-signal.SIGPROF)


def test_a_host_killed_from_outside_is_no_finding_and_is_replaced():
    target = planted_target()
    for victim in ("getpid", "getppid"):
        os.kill(target.evaluate("", f"__import__('os').{victim}()").value, signal.SIGKILL)
        verdicts = [Examiner(target).judge(case_of(PROGRAM, "Identity")).verdict for _ in range(3)]
        assert Verdict.FAIL not in verdicts
        assert verdicts[-1] is Verdict.PASS


def test_a_refreshed_host_has_forgotten_what_it_compiled():
    target = planted_target()
    assert target.evaluate("qiskit.mark = 1", "hasattr(qiskit, 'mark')").value is True
    target.host.refresh()
    assert target.evaluate("", "hasattr(qiskit, 'mark')").value is False


def test_a_host_that_is_killed_during_a_refresh_is_replaced():
    target = planted_target()
    target.evaluate("import os\nqiskit.mark = 1\nos._exit = lambda status: os.killpg(0, 9)", "0")
    target.host.refresh()
    assert target.evaluate("", "hasattr(qiskit, 'mark')").value is False


def test_a_stalled_host_costs_no_stranger_that_has_its_dead_childs_id():
    host = planted_target().host
    host.ask_once("evaluate", 10, source="", expression="0")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        host._child = stranger.pid
        host._kill_child()
    host.close()
    assert stranger.returncode == 0


def test_a_host_that_cannot_start_gives_its_own_error(tmp_path):
    (tmp_path / "broken.py").write_text("raise RuntimeError('no licence for this machine')")
    with pytest.raises(TargetError, match="no licence for this machine"):
        Host(sys.executable, "broken", [str(tmp_path)]).ask_once("describe", 5)


def test_another_interpreter_is_a_target():
    with Target(f"qiskit@{sys.executable}") as target:
        assert Examiner(target).judge(case_of(PROGRAM, "RemoveBarriers")).verdict is Verdict.PASS


def test_a_wrong_gate_translation_stops_the_start(monkeypatch):
    monkeypatch.setitem(gate_table.GATES, "s", gate_table.GATES["sdg"])
    with pytest.raises(TargetError, match="does not define s as"):
        planted_target().check_gates()


@pytest.mark.parametrize("text", ["qiskit", "tket==2.9.1", f"cirq@{sys.executable}"])
def test_a_target_reads_back_as_written(text):
    assert str(TargetSpec.parse(text)) == text


@pytest.mark.parametrize("size", [2, 9, 27, 65, 127, 140])
def test_heavy_hex_is_connected_and_sparse(size):
    edges = heavy_hex(size)
    assert len(components(size, edges)) == 1
    assert max(sum(node in edge for edge in edges) for node in range(size)) <= 3


@pytest.mark.parametrize(
    ("source", "verdict"), [("circuit.no_such_method()", "error"), ("getattr(circuit, 'x1')", "fail")]
)
def test_a_missing_attribute_is_the_compilers_fault_only_inside_a_native_call(source, verdict):
    (result,) = Examiner(planted_target()).open(PROGRAM).run([(Settings(), Recipe(source, EXACT))])
    assert result.judgement.verdict == verdict


def test_a_fresh_process_starts_with_the_imports_of_earlier_ones_and_none_of_their_state():
    target = planted_target()
    probe = "import sys", "['wave' in sys.modules, hasattr(sys, 'planted')]"
    assert target.evaluate(*probe).value == [False, False]
    target.evaluate("import sys, wave\nsys.planted = 1", "0")
    target.host.refresh()
    assert target.evaluate(*probe).value == [True, False]


def test_a_script_leaves_no_hook_behind_in_its_host():
    target = planted_target()
    assert target.run_script("import sys\nsys.excepthook = print", 10).status == 0
    assert target.evaluate("import sys", "sys.excepthook is sys.__excepthook__").value
