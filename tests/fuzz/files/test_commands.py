import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from qfuzz.cli.main import build_app
from qfuzz.files.loading import load
from qfuzz.program.errors import UsageError
from qfuzz.program.qasm import read_file

BELL = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[2];\nh q[0];\ncx q[0], q[1];\n'
SCRIPT = "# café\nfrom qiskit import QuantumCircuit\nqc = QuantumCircuit(2)\nqc.h(0)\nqc.cx(0, 1)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/bell.qasm").write_text(BELL)
    (tmp_path / "mine/broken.qasm").write_text(BELL + "nonsense q[0];")
    return tmp_path / "mine"


def qfuzz(command):
    result = CliRunner().invoke(build_app(), command.split(), catch_exceptions=False)
    return result.exit_code, result.stdout


def test_a_folder_gives_its_programs_and_runs_only_qiskit_scripts(folder):
    (folder / "deploy.py").write_text("open('deployed', 'w')")
    (folder / "windows.py").write_text(SCRIPT, encoding="utf-8-sig", newline="\r\n")
    (folder / "empty.py").write_text("import qiskit")
    (folder / "._bell.qasm").write_bytes(b"\0\5\26\7")
    (folder / "cut.qpy").write_bytes(b"QISKIT")
    loaded = load([folder, folder / "bell.qasm", folder / "missing.qasm"])
    assert [program for _, program in loaded.programs] == [read_file(folder / "bell.qasm")] * 2
    bad = [(remark.file.rpartition("/")[2], remark.line) for remark in loaded.bad]
    assert bad == [("broken.qasm", 6), ("cut.qpy", None), ("missing.qasm", None), ("empty.py", None)]
    assert not (folder.parent / "deployed").exists()


def test_check_accounts_for_every_file(folder):
    (folder / "loop.qasm").write_text("OPENQASM 3; qubit q; bit c; while (!c) { U(0, 0, 1) q; }")
    command = "check mine --target tket --pass RebaseTket --jobs 1 --seed 1 --json"
    run = subprocess.run([sys.executable, "-m", "qfuzz", *command.split()], capture_output=True, text=True)
    totals = json.loads(run.stdout)
    assert (run.returncode, totals["findings"]) == (2, [])
    assert totals["verdicts"]["pass"] > 0
    assert "mine/broken.qasm:6: " in run.stderr
    assert [(entry["file"], entry["target"]) for entry in totals["files"]["declined"]] == [("mine/loop.qasm", "tket")]
    assert [entry["file"] for entry in totals["files"]["beyond_reference"]] == ["mine/loop.qasm"]


def test_check_with_nothing_readable_still_prints_totals():
    status, output = qfuzz("check mine/broken.qasm --json")
    assert (status, json.loads(output)["checks"], json.loads(output)["files"]["bad"][0]["line"]) == (2, 0, 6)


def test_equiv(folder):
    (folder / "other.qasm").write_text(BELL + "t q[1];")
    assert qfuzz("equiv mine/bell.qasm mine/bell.qasm")[0] == 0
    status, output = qfuzz("equiv mine/bell.qasm mine/other.qasm --json")
    assert (status, json.loads(output)["verdict"]) == (1, "different")
    assert "witness input: |" in qfuzz("equiv mine/bell.qasm mine/other.qasm")[1]
    for arguments, cause in [("mine/broken.qasm", "broken.qasm:6"), ("mine/bell.qasm --tolerance nan", "positive")]:
        with pytest.raises(UsageError, match=cause):
            qfuzz(f"equiv mine/bell.qasm {arguments}")


def test_generate_repeats_with_its_seed(tmp_path):
    printed = qfuzz("generate --seed 3 --count 4 --format qasm2")[1]
    qfuzz("generate --seed 3 --count 4 --format qasm2 --to made")
    texts = [path.read_text() for path in (tmp_path / "made").iterdir()]
    assert len(set(texts)) == 4
    assert all(text.rpartition("\n// unedited")[0] in printed for text in texts)
    with pytest.raises(UsageError, match="did you mean 'grammar'"):
        qfuzz("generate --generator gramar")


def test_the_corpus_keeps_what_the_user_added(tmp_path, folder):
    assert qfuzz("corpus add mine") == (2, "Added 1 of 1; the corpus in qfuzz-out holds 1\n")
    assert qfuzz("corpus add mine/bell.qasm")[1].startswith("Added 0")
    assert qfuzz("corpus prune --keep 0")[1].startswith("Dropped 0")
    (entry,) = json.loads(qfuzz("corpus list --json")[1])
    assert entry["origin"] == "user mine/bell.qasm"
    qfuzz("corpus export --to back")
    assert read_file(tmp_path / "back" / f"{entry['name']}.qasm") == read_file(folder / "bell.qasm")
    qfuzz(f"corpus remove {entry['name']}")
    assert json.loads(qfuzz("corpus list --json")[1]) == []
