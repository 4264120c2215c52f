import time

import pytest

from qfuzz.files.loading import load
from qfuzz.sandbox.harvester import SandboxUnavailable, describe_sandbox

SCRIPT = "from qiskit import QuantumCircuit\nqc = QuantumCircuit(1)\nqc.h(0)\n"


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "submit.py").write_text(f"{SCRIPT}open({str(tmp_path / 'MARK')!r}, 'w')\n")
    return path


@pytest.mark.skipif(describe_sandbox() is None, reason="there is no sandbox here")
def test_a_script_has_the_users_rights_only_where_it_is_named(script, tmp_path):
    found = load([tmp_path])
    assert not (tmp_path / "MARK").exists()
    assert len(found.programs) == 1 and "name the script itself" in found.bad[0].cause
    assert not load([tmp_path, script]).bad
    assert (tmp_path / "MARK").exists()


def test_without_a_sandbox_a_found_script_is_skipped(script, tmp_path, monkeypatch):
    def no_walls():
        raise SandboxUnavailable("this is not Linux")

    monkeypatch.setattr("qfuzz.sandbox.harvester.find_walls", no_walls)
    (saved := tmp_path / "saved.qpy").write_bytes(b"QISKIT")
    loaded = load([tmp_path])
    assert not (tmp_path / "MARK").exists()
    assert [(remark.file, "no sandbox" in remark.cause) for remark in loaded.skipped] == [
        (str(saved), True),
        (str(script), True),
    ]


def test_a_pragma_is_not_passed_over_in_silence(tmp_path):
    (path := tmp_path / "a.qasm").write_text("OPENQASM 3;\npragma vendor fast\nqubit q;")
    assert ["vendor fast" in note for note in load([path]).notes] == [True]


def test_a_script_is_decoded_as_python_decodes_it(tmp_path):
    declared, undeclared = tmp_path / "declared.py", tmp_path / "undeclared.py"
    declared.write_text(f"# coding: cp1251\n{SCRIPT}assert ord('Ж') == 0x416\n", encoding="cp1251")
    undeclared.write_text(f"{SCRIPT}name = 'é'\n", encoding="latin-1")
    loaded = load([declared, undeclared])
    assert [origin for origin, _ in loaded.programs] == [str(declared)]
    assert [(remark.file, "UTF-8" in remark.cause) for remark in loaded.bad] == [(str(undeclared), True)]


def test_the_deadline_ends_a_slow_script_and_lists_what_was_not_read(tmp_path):
    slow, later, bell = paths = [tmp_path / name for name in ("a.py", "b.py", "c.qasm")]
    slow.write_text(f"{SCRIPT}import time\ntime.sleep(600)\n")
    later.write_text(SCRIPT)
    bell.write_text("OPENQASM 3; qubit q; U(0, 0, 1) q;")
    loaded = load(paths, deadline=time.monotonic() + 4)
    assert [origin for origin, _ in loaded.programs] == [str(bell)]
    assert [remark.file for remark in loaded.unreached] == [str(slow), str(later)]
