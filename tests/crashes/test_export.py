import os
import select
import subprocess
import sys
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from qfuzz.crashes.export import ScriptRun, export, run_script
from qfuzz.crashes.reproducer.standalone import indented
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Box, Call, Definition, Delay, Program
from qfuzz.targets.cirq.compiler import Cirq
from qfuzz.targets.client import MEMORY_LIMIT
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.target import Target
from support import planted
from support.planted import NASTY, case_of, gates, triaged


def test_the_script_exits_1_with_the_bug_0_without_and_2_otherwise(tmp_path):
    finding = triaged(case_of(Program.of(2, gates("h 0", "t 1")), "DropsT"))
    files, run = export(finding, Qiskit, sys.executable, tmp_path, 30)
    assert run.status == 1
    assert {path.name for path in files} == {"repro.py", "report.md", "input.qasm", f"test_{finding.id}.py"}
    assert qasm.read_file(tmp_path / "input.qasm").body == finding.case.program.body
    report = (tmp_path / "report.md").read_text()
    assert all(f"### {field}" in report for field in Qiskit.report_fields)
    assert report.index("Expected:") < report.index("actual:") < report.index("- t q0") < report.index("```python")
    assert "aer" not in report

    def regression_test():
        return subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True).returncode

    assert regression_test() == 1
    script = tmp_path / "repro.py"
    script.write_text(finding.script.replace("!= 't'", "!= 'nothing'"))
    assert regression_test() == 0
    script.write_text(finding.script.replace("from qiskit import", "from not_installed import"))
    assert run_script(sys.executable, script, 30).status == 2
    with pytest.raises(UsageError, match=r"repro\.py .* --force"):
        export(finding, Qiskit, sys.executable, tmp_path, 30)


@pytest.mark.parametrize("op", [Delay((0,), 3), Box(tuple(gates("h 0")))], ids=["delay", "box"])
def test_the_input_file_keeps_what_openqasm_2_would_leave_out(op, tmp_path):
    finding = triaged(case_of(Program.of(1, gates("t 0")), "DropsT"))
    program = Program.of(1, [op, *gates("t 0")])
    export(replace(finding, case=replace(finding.case, program=program)), Qiskit, sys.executable, tmp_path, 30)
    assert qasm.read_file(tmp_path / "input.qasm").body == program.body


@pytest.mark.parametrize(("fault", "trigger"), [("DropsT", "'t'"), ("Aborts", "'s'")])
def test_a_fault_that_spares_some_processes_gets_a_script_that_tries_several(fault, trigger, tmp_path, monkeypatch):
    finding = triaged(case_of(Program.of(1, gates("s 0", "t 0")), fault))
    count = "(open('count', 'a').write('.') and len(open('count').read()))"
    assert finding.script.count(trigger) == 1
    in_odd_processes = f"({trigger} if {count} % 2 else 'nothing')"
    finding = replace(finding, script=finding.script.replace(trigger, in_odd_processes))
    monkeypatch.setattr(Qiskit, "hashes_addresses", True)
    monkeypatch.setattr("qfuzz.crashes.export.STEADY_ATTEMPTS", 2)
    for _ in range(2):  # the second time, the folder holds the script of the first
        assert export(finding, Qiskit, sys.executable, tmp_path, 30)[1].status == 1
    assert "It comes and goes" in (tmp_path / "report.md").read_text()
    assert [run_script(sys.executable, tmp_path / "repro.py", 30).status for _ in range(2)] == [1, 1]


def outline(markdown):
    tokens = MarkdownIt("commonmark", {"html": True}).enable("table").parse(markdown)
    return [(token.type, [child.type for child in token.children or ()]) for token in tokens]


@pytest.mark.parametrize("where", ["message", "gate name"])
def test_quotes_backticks_and_markup_stay_text(where, tmp_path, monkeypatch):
    def exported(text, folder):
        if where == "message":
            fault, body = f"raise IndexError({text!r})", gates("s 0")
        else:
            fault = f"if {text!r} in compiled.count_ops():\n    raise IndexError('no such gate')"
            body = [Call(Definition(text, 1, tuple(gates("h 0"))), (0,))]
        monkeypatch.setitem(planted.FAULTS, "Raises", fault)
        finding = triaged(case_of(Program.of(1, body), "Raises"))
        _, run = export(replace(finding, component=text), Qiskit, sys.executable, folder, 30)
        assert run.status == 1
        return (folder / "report.md").read_text()

    nasty = exported(NASTY, tmp_path / "nasty")
    assert outline(nasty) == outline(exported("harmless words", tmp_path / "plain"))
    assert "\x1b" not in nasty


def test_indenting_leaves_the_inside_of_strings():
    scope = {}
    exec("if True:\n" + indented('text = """a\nb"""\nother = 1'), scope)
    assert (scope["text"], scope["other"]) == ("a\nb", 1)


@pytest.mark.parametrize(("spoil", "kind"), [("'h q', 'x q'", "roundtrip"), ("'h q', 'h r'", "invalid-output")])
def test_a_faulty_export_is_proved_by_the_sdks_importer_and_passes_once_mended(spoil, kind, tmp_path, monkeypatch):
    target = planted.planted_target()
    sound = target.compiler.recipe

    def faulty(program, settings):
        recipe = sound(program, settings)
        return replace(recipe, source=f"{recipe.source}\ncompiled = compiled.replace({spoil})")

    monkeypatch.setattr(target.compiler, "recipe", faulty)
    finding = triaged(case_of(Program.of(1, gates("h 0")), "qasm2.dumps"))
    assert (finding.outcome, finding.kind, finding.independent) == ("confirmed", kind, True)
    assert "AttributeError" not in finding.note
    (tmp_path / "repro.py").write_text(finding.script.replace(spoil, "'', ''"))
    assert run_script(sys.executable, tmp_path / "repro.py", 30).status == 0


def test_the_proof_of_a_faulty_cirq_export_runs_without_the_importer(tmp_path, monkeypatch):
    recipe = Cirq.recipe

    def spoiled(*given):
        sound = recipe(*given)
        return replace(sound, source=f"{sound.source}\ncompiled = compiled.replace('h q', 'x q')\n")

    monkeypatch.setattr(Cirq, "recipe", spoiled)
    with Target("cirq") as target:
        finding = triaged(case_of(Program.of(1, gates("h 0")), "Circuit.to_qasm"), target)
    assert finding.independent
    (tmp_path / "ply.py").write_text("raise ImportError('not installed')")
    (tmp_path / "repro.py").write_text(finding.script)
    ran = run_script(sys.executable, tmp_path / "repro.py", 5)
    assert (ran.status, "distance" in ran.printed) == (1, False)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_a_script_gets_no_more_memory_than_a_host(tmp_path):
    script = tmp_path / "repro.py"
    for size, status in (MEMORY_LIMIT // 4, 0), (MEMORY_LIMIT, 1):
        script.write_text(f"import mmap\nmmap.mmap(-1, {size})")  # never touched, so it costs nothing
        assert run_script(sys.executable, script, 5).status == status


def test_a_script_that_does_not_end_takes_its_children_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr("qfuzz.crashes.export.GRACE_SECONDS", 2)
    os.mkfifo(tmp_path / "held")
    with open(os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as held:
        (tmp_path / "repro.py").write_text("import os\nos.system('(echo started; sleep 90) > held')")
        assert run_script(sys.executable, tmp_path / "repro.py", 0) == ScriptRun(2, "the script did not end")
        assert held.read(100) == b"started\n"
        assert select.select([held], [], [], 10)[0], "a child still holds the pipe"
