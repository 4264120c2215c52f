import os
import resource
import shlex
import shutil
import subprocess
import sys
import time

import pytest

from qfuzz.crashes.bucket import finding_id
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data
from qfuzz.program.walk import count_ops
from qfuzz.targets.client import TargetError
from qfuzz.targets.request import requests_for
from qfuzz.targets.settings import Settings
from qfuzz.worker.conventions import advice
from support.own_targets import FOLDER, confirmed, gates, judge, judge_generated, open_own

PYTHON = shlex.quote(sys.executable)
BUSY = gates("h:0 s:1 s:1 t:0 cx:0,1")


@pytest.fixture
def mycc(tmp_path):
    shutil.copy(FOLDER / "mycc.py", tmp_path)
    return lambda fault, **options: open_own(
        f"cmd:{PYTHON} -S mycc.py {fault} {{in}} {{out}}", folder=tmp_path, **options
    )


def status_of_script(finding, folder):
    """It has to find the command's folder by itself, and cannot import qfuzz."""
    (folder / "qfuzz.py").write_text("raise ImportError")
    (folder / "repro.py").write_text(finding.script)
    return subprocess.run([sys.executable, "repro.py"], cwd=folder, capture_output=True, timeout=120).returncode


def still_running(folder):
    numbers = (folder / "children").read_text().split()
    for _ in range(100):
        states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(numbers)], capture_output=True, text=True).stdout
        if not (alive := [state for state in states.split() if not state.startswith("Z")]):
            break
        time.sleep(0.05)
    return alive


@pytest.mark.parametrize("options", [{}, {"features": "all", "gates": "all"}, {"features": "all", "qasm": 3}])
def test_a_command_that_copies_raises_no_alarm(options):
    with open_own("cmd:cat {in}", **options) as target:
        judgements = judge_generated(target, "cat", 40)
    assert len(judgements) >= 30
    assert {judgement.verdict for judgement in judgements} == {Verdict.PASS}


def test_the_command_gets_only_the_stated_gates(tmp_path):
    (tmp_path / "log.sh").write_text('tee -a seen < "$1"')
    with open_own("cmd:sh log.sh {in}", folder=tmp_path, gates="h,swap,rz", features="none") as target:
        judge_generated(target, "log.sh", 20)
    words = {line.split()[0].partition("(")[0] for line in (tmp_path / "seen").read_text().splitlines()}
    assert words == {"OPENQASM", "include", "qreg", "h", "swap", "rz"}


def test_a_miscompilation_is_reduced_and_its_script_sees_the_fix(mycc, tmp_path):
    with mycc("cancel") as target:
        finding = confirmed(target, "mycc.py", BUSY)
        assert list(target.compiler.subjects) == ["mycc.py"]
    assert (finding.kind, count_ops(finding.case.program)) == (Kind.MISCOMPILE, 2)
    (export := tmp_path / "export").mkdir()
    assert status_of_script(finding, export) == 1
    (tmp_path / "mycc.py").write_text((FOLDER / "mycc.py").read_text().replace('"cancel"', '"never"'))
    assert status_of_script(finding, export) == 0
    with mycc("cancel") as fixed:
        assert fixed.version != finding.version


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        ("exit", Kind.CRASH, "CommandFailed: mycc: lost track of a gate (exit status 1)"),
        ("signal", Kind.CRASH, "CommandKilled: SIGSEGV"),
        ("flood", Kind.CRASH, "CommandFlooded"),
        ("silent", Kind.INVALID_OUTPUT, "no output"),
        ("garbage", Kind.INVALID_OUTPUT, "nowhere"),
    ],
)
def test_failures_are_told_apart_and_proved(mycc, fault, kind, message):
    with mycc(fault) as target:
        finding = confirmed(target, "mycc.py", gates("t:0", 1))
    assert finding.kind is kind and message in finding.judgement.message


@pytest.mark.parametrize(("fault", "words"), [("refuse", ""), ("exit", "refuses=1"), ("exit", "refuses=lost")])
def test_refusals(mycc, fault, words):
    with mycc(fault, contract=words) as target:
        assert judge(target, "mycc.py", BUSY).verdict is Verdict.REFUSED


@pytest.mark.parametrize(("fault", "limit", "kind"), [("hang", 3, Kind.HANG), ("orphan", 30, None)])
def test_no_process_is_left(mycc, tmp_path, fault, limit, kind):
    with mycc(fault) as target:
        assert judge(target, "mycc.py", BUSY, limit).kind is kind
        assert not still_running(tmp_path)


def test_closing_the_host_ends_a_running_command(mycc, tmp_path):
    with mycc("hang") as target:
        target.host.deadline = time.monotonic() + 4
        with pytest.raises(TimeoutError):
            judge(target, "mycc.py", BUSY, limit=60)
    assert not still_running(tmp_path)


def test_its_cpu_is_the_compilers(mycc):
    with mycc("work") as target:
        (reply,) = target.run(BUSY, [target.compiler.recipe(BUSY, Settings())], 30)
    assert reply.seconds > 0.25


def test_no_shell_reads_the_words(tmp_path):
    target = open_own("cmd:cat {in} '$(touch made)' `touch` *", folder=tmp_path)
    with target, pytest.raises(TargetError, match=r"fails on programs of one gate: .*cat: .*\*"):
        target.check_gates()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("no-such-compiler {in}", {}, "no command 'no-such-compiler' on the PATH"),
        ("mycc.py {in}", {}, "make it executable, or name its interpreter"),
        ("cat", {}, "needs a program and {in}"),
        ("", {}, "needs a program and {in}"),
        ("cat '{in}", {}, "no closing quotation"),
        ("cat {in} > {out}", {}, "no shell runs the command"),
        ("cat {in}", {"gates": "h,cxx"}, "unknown gate 'cxx'; did you mean 'cx'"),
        ("cat {in}", {"features": "while"}, "cannot have the feature 'while'"),
    ],
)
def test_bad_usage(monkeypatch, command, options, message):
    monkeypatch.chdir(FOLDER)
    with pytest.raises(TargetError, match=message):
        requests_for((f"cmd:{command}",), (), Data(options))


def test_a_reproducer_holds_no_path_or_key_and_finds_both(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    (project / "cc.sh").write_text('[ "$2" = made-up-key ] && echo "bad gate for $2" >&2 && exit 1; cat "$3"')
    monkeypatch.setenv("QFUZZ_SECRET_KEY", "")
    monkeypatch.delenv("QFUZZ_SECRET_KEY")  # so that it is removed again afterwards
    with open_own(f"cmd:sh {project}/cc.sh --key made-up-key {{in}}", folder=project) as target:
        finding = confirmed(target, "cc.sh", gates("t:0", 1))
    assert "made-up" not in repr(finding) and str(tmp_path) not in finding.script
    (inside := project / "bug").mkdir()
    assert (status_of_script(finding, inside), status_of_script(finding, tmp_path)) == (1, 2)
    monkeypatch.setenv("QFUZZ_FOLDER", str(project))
    assert status_of_script(finding, tmp_path) == 1
    monkeypatch.delenv("QFUZZ_SECRET_KEY")
    assert status_of_script(finding, inside) == 2
    with pytest.raises(TargetError, match="variable UNSET_TOKEN; set it"):
        open_own("cmd:cat {env:UNSET_TOKEN} {in}")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo 'out.qasm: No space left on device' >&2; echo giving up >&2; exit 1", "No space left"),
        ("kill -KILL $$", "ended from outside"),
        ('rm -r "$(dirname "$1")"', "No such file"),
    ],
)
def test_a_failure_of_the_machine_is_no_finding(tmp_path, script, words):
    (tmp_path / "cc.sh").write_text(script)
    with open_own("cmd:sh cc.sh {in}", folder=tmp_path) as target:
        judgement = judge(target, "cc.sh", BUSY)
    assert judgement.verdict is Verdict.ERROR and words in judgement.message


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.parametrize("room", [0, 1000], ids=["for nothing", "for the input only"])
def test_a_scratch_folder_without_room_is_no_finding(room):
    with open_own("cmd:cat {in}") as target:
        assert judge(target, "cat", BUSY).verdict is Verdict.PASS
        host = target.evaluate("", "os.getpid()").value
        resource.prlimit(host, resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
        assert judge(target, "cat", gates("h:0")).verdict is Verdict.ERROR


def test_a_command_that_is_gone_during_a_rebuild_is_no_finding(tmp_path):
    shutil.copy(shutil.which("cat"), tmp_path)
    with open_own("cmd:./cat {in}", folder=tmp_path) as target:
        os.remove(tmp_path / "cat")
        assert judge(target, "cat", BUSY).verdict is Verdict.ERROR


@pytest.mark.parametrize(
    "failing",
    [
        "assert 't q' not in text\nassert 's q' not in text",
        "sys.exit('mycc has failed: ' + ('lost track of a wire' if 't q' in text else 'the table is full'))",
    ],
)
def test_two_errors_that_end_alike_have_two_ids(tmp_path, failing):
    (tmp_path / "cc.py").write_text(f"import sys\ntext = open(sys.argv[1]).read()\n{failing}\n")
    with open_own(f"cmd:{PYTHON} -S cc.py {{in}}", folder=tmp_path) as target:
        failures = [judge(target, "cc.py", gates(text)) for text in ("t:0", "s:0", "h:0 t:1")]
    first, second, again = (finding_id("cmd", failure, "cc.py", "") for failure in failures)
    assert first == again != second


def test_an_unsupported_gate_gets_its_contract_line(tmp_path):
    source = (
        "import sys\ntext = open(sys.argv[1]).read()\nprint(text)\nsys.exit('no such gate' if 'cz q' in text else 0)"
    )
    (tmp_path / "cc.py").write_text(source)
    with open_own(f"cmd:{PYTHON} -S cc.py {{in}}", folder=tmp_path, gates="h,cx,cz") as target:
        assert advice(target, target.compiler.title, 60).endswith("--contract 'gates=cx,h'")
