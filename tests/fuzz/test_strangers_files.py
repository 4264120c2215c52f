"""Opening a campaign folder or a baseline runs nothing that it holds. Whatever would run leaves a marker file."""

import json
import os
import shutil
import sqlite3
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from qfuzz.cli.main import build_app
from qfuzz.program.errors import UsageError
from support.command import qfuzz as command

SAVED, OWN_CODE = Path(__file__).parent / "formats", Path(__file__).parents[1] / "support" / "own_code"
# The findings in the own-code files, which the release with format 1 wrote.
OF_COMMAND, OF_PASS, PASS = "8670ea5e", "43f1324a", "qiskit_passes:CancelTooMuch"
COMMAND = f"cmd:{sys.executable} mycc.py cancel {{in}} {{out}}"
SS = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[1];\ns q[0];\ns q[0];\n'


def qfuzz(*arguments):
    try:
        result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    except UsageError as error:
        return 2, str(error)
    return result.exit_code, result.stdout


def sql(statement, *values, folder="qfuzz-out"):
    with sqlite3.connect(f"{folder}/campaign.db") as database:
        return database.execute(statement, values).fetchall()


def set_field(identity, column, field, value):
    sql(f"UPDATE findings SET {column} = json_set({column}, '$.{field}', ?) WHERE id = ?", value, identity)


def results(*arguments):
    return {row["id"]: row["result"] for row in json.loads(qfuzz("replay", *arguments, "--json")[1])}


@pytest.fixture(autouse=True)
def marker(tmp_path, monkeypatch):
    """A downloaded folder, whose interpreter, command, module and scripts each leave the marker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    marker, theirs = tmp_path / "MARK", tmp_path / "qfuzz-out"
    theirs.mkdir()
    with sqlite3.connect(theirs / "campaign.db") as database:
        saved = (SAVED / "own-code-1.sql").read_text(encoding="utf-8")
        database.executescript(saved.replace("/tmp/project", str(theirs)))
    (theirs / "python").write_text(f"#!/bin/sh\ntouch '{marker}'\n")
    (theirs / "python").chmod(0o755)
    (theirs / "qiskit_passes.py").write_text(touch := f"open({str(marker)!r}, 'w')\nraise SystemExit(1)\n")
    sql("UPDATE findings SET data = json_set(data, '$.script', ?)", touch)
    for name in ("mycc.py", "qiskit_passes.py"):
        shutil.copy(OWN_CODE / name, tmp_path)
    yield marker
    assert not marker.exists()


def test_the_old_folder_and_baseline_open_whole():
    assert {row["id"] for row in json.loads(qfuzz("status", "--json")[1])["findings"]} == {OF_COMMAND, OF_PASS}
    assert qfuzz("report")[0] == qfuzz("show", OF_PASS)[0] == 0
    for source in ([], ["--from", SAVED / "own-code-baseline-1.toml"]):
        assert results(*source, "--target", COMMAND) == {OF_COMMAND: "still fails"}
        assert results(*source, "--target", "qiskit", "--pass", PASS) == {OF_PASS: "still fails"}


@pytest.mark.parametrize("merged", [False, True])
def test_nothing_that_a_folder_names_is_run(merged):
    out = ["--out", "joined"] * merged
    if merged:
        assert qfuzz("merge", "qfuzz-out", *out)[0] == 0
    assert set(results(*out).values()) == {"could not run"}
    for identity in (OF_COMMAND, OF_PASS):
        for words in (["replay"], ["reduce"], ["export", "--to", "bug"], ["show", "--script"]):
            status, said = qfuzz(*words, identity, *out)
            assert status == 2 and "name what to run with --target" in said
    for words in (["replay", "--target", "qiskit"], ["bisect", "--release", "2.6.3"]):
        assert "--pass" in qfuzz(*words, OF_PASS, *out)[1]
    assert "--target" in qfuzz("replay", OF_PASS, "--pass", PASS, *out)[1]
    assert not Path("bug").exists()


def test_a_stored_script_is_written_afresh_or_shown_as_a_comment(marker):
    assert qfuzz("export", OF_COMMAND, "--to", "bug", "--target", COMMAND)[0] == 0
    assert not any("MARK" in path.read_text() for path in Path("bug").iterdir())
    shown = qfuzz("show", OF_COMMAND, "--script", "--target", COMMAND)[1]
    assert "def " in shown and "MARK" not in shown
    views = [qfuzz("report", "--format", form, "--to", "-")[1] for form in ("html", "junit")]
    for view in [*views, json.loads(qfuzz("show", OF_COMMAND, "--json")[1])["script"]]:
        lines = [line for line in view.splitlines() if "MARK" in line]
        assert lines and all(line.startswith("# ") for line in lines)


def test_own_rows_stay_trusted_through_a_merge_until_they_are_changed(monkeypatch, tmp_path):
    own = COMMAND.replace("cancel", "exit")
    Path("t.qasm").write_text(SS.replace("s q", "t q"))
    assert command("check", "t.qasm", "--target", own, "--jobs", 1, "--out", "mine").returncode == 1
    ((identity,),) = sql("SELECT id FROM findings", folder="mine")
    qfuzz("merge", "mine")
    assert results() == {identity: "still fails", OF_COMMAND: "could not run", OF_PASS: "could not run"}
    assert not json.loads(qfuzz("show", identity, "--json")[1])["script"].startswith("# This script came")
    with monkeypatch.context() as other_user:
        other_user.setenv("XDG_STATE_HOME", str(tmp_path / "elsewhere"))
        assert results(identity) == {identity: "could not run"}
    set_field(identity, "request", "text", "cmd:qfuzz-out/python {in}")
    assert results(identity) == {identity: "could not run"}


def test_a_continued_run_takes_up_only_what_it_names_again():
    waiting = "SELECT json_set(data, '$.outcome', 'untriaged', '$.script', '') FROM findings WHERE id = finding"
    sql(f"UPDATE clusters SET example = ({waiting}), triages = 0, finding = NULL")
    sql("DELETE FROM findings")
    named = "UPDATE clusters SET request = json_set(request, '$.text', ?, '$.folder', ?) WHERE request LIKE '%cmd:%'"
    sql(named, COMMAND, str(Path.cwd()))
    run = command("run", "--target", COMMAND, "--programs", 1, "--seed", 1, "--jobs", 1, "--json")
    found = {row["target"]: row["status"] for row in json.loads(run.stdout)["findings"]}
    assert found == {"cmd": "new", "qiskit": "untriaged"}
    assert "signature" not in sql("SELECT request FROM clusters WHERE request LIKE '%qiskit@%'")[0][0]


def test_a_masked_command_must_be_named_again(monkeypatch):
    from qfuzz.store.requests import encode_request
    from qfuzz.targets.request import TargetRequest

    monkeypatch.setattr("os.environ", dict(os.environ))  # so the secret reaches no other process
    stored = encode_request(TargetRequest(f"{COMMAND} --api-key made-up-0123456789"))
    assert "made-up" not in stored
    sql("UPDATE findings SET request = ? WHERE id = ?", stored, OF_COMMAND)
    assert "name the whole command again with --target" in command("replay", OF_COMMAND).stdout


def test_a_baseline_that_a_folder_names_is_not_read(tmp_path):
    theirs = (SAVED / "own-code-baseline-1.toml").read_text().replace('link = ""', 'link = ""\nnote = "their note"')
    (tmp_path / "named.toml").write_text(theirs)
    sql("UPDATE meta SET value = json_quote(?) WHERE key = 'baseline'", str(tmp_path / "named.toml"))
    sql("UPDATE findings SET in_baseline = 1")
    status, shown = qfuzz("show", OF_PASS)
    assert status == 0 and "their note" not in shown


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("id", "x/../../escaped"),
        ("compiler", "qiskit@qfuzz-out/python"),
        ("version", "2.6.3\nimport os"),
        ("hit_rate", "1"),
        ("judgement.symptom", 3),
        ("case.program.qregs[0].size", 10**12),
        ("case.program.body[0][1][0]", "open('MARK', 'w') and 0"),
    ],
)
def test_a_finding_with_a_bad_field_is_refused(field, value):
    set_field(OF_COMMAND, "data", field, value)
    status, said = qfuzz("export", OF_COMMAND, "--to", "bug", "--target", COMMAND)
    assert status == 2 and "is not valid" in said


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (r"[\"s\",[0]]", r"[\"s\",[\"open('MARK','w') and 0\"]]", "qubits cannot be"),
        ('compiler = "qiskit"', 'compiler = "qiskit@qfuzz-out/python"', "compiler"),
        (PASS, "planted:Pass", "name what to run with --pass"),
    ],
)
def test_a_baseline_runs_nothing(old, new, words):
    saved = (SAVED / "own-code-baseline-1.toml").read_text()
    assert old in saved
    shutil.copy("qfuzz-out/qiskit_passes.py", "planted.py")
    Path("theirs.toml").write_text(saved.replace(old, new))
    status, said = qfuzz("replay", OF_PASS, "--from", "theirs.toml")
    assert status == 2 and words in said


def test_a_corpus_is_checked_and_its_names_stay_in_the_folder():
    program = {
        "is": "program",
        "qregs": [{"is": "register", "name": "q", "size": 1}],
        "cregs": [],
        "body": [["h", [0]]],
    }
    sql("INSERT INTO corpus VALUES ('../escaped', 'user', 0, ?)", json.dumps(program))
    assert qfuzz("corpus", "export", "--to", "back")[0] == 2
    assert not Path("escaped.qasm").exists()
    sql(
        "UPDATE corpus SET id = 'a', program = replace(program, '[0]', ?) WHERE id = '../escaped'",
        """["open('MARK','w')"]""",
    )
    assert "qubits cannot be" in qfuzz("corpus", "export", "--to", "back", "--format", "qiskit")[1]


def test_every_command_finds_the_folder_that_the_settings_name():
    Path("qfuzz-out").rename("night")
    Path("qfuzz.toml").write_text('out = "night"\ntarget = ["tket"]\npass = ["RebaseTket"]')
    Path("ss.qasm").write_text(SS)
    for words in ("merge night", "report", "corpus add ss.qasm", "corpus list", "corpus export --to c", "corpus prune"):
        assert qfuzz(*words.split())[0] == 0, words
    assert qfuzz("corpus", "remove", json.loads(qfuzz("corpus", "list", "--json")[1])[0]["name"])[0] == 0
    for words in ("replay", "reduce", "export --to bug", "bisect --release 2.6.3"):
        assert "name what to run" in qfuzz(*words.split(), OF_PASS)[1], words
    assert not Path("qfuzz-out").exists()
