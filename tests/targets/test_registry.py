"""What a user gets for a registered compiler that is no default."""

import shlex
from pathlib import Path

import pytest
from hypothesis import find, settings

import qfuzz as api
from support.command import qfuzz, qfuzz_json


def test_a_missing_compiler_gets_one_line_with_the_projects_own_path(tmp_path, monkeypatch):
    (tmp_path / "pyzx.py").write_text("raise ModuleNotFoundError(\"No module named 'pyzx'\")")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = qfuzz("list", "passes", "--target", "pyzx")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and "run pip install" in line
    assert shlex.quote(f"{Path(__file__).parents[2]}[pyzx]") in line


def test_the_list_shows_what_each_compiler_lacks():
    lacks = {row["name"]: row["lacks"] for row in qfuzz_json("list", "targets")}
    assert lacks["qiskit"] == lacks["tket"] == lacks["cirq"] == ""
    assert "simulators" in lacks["pyzx"] and "own passes" not in lacks["pyzx"]


def test_any_compiler_has_a_strategy():
    pyzx = pytest.importorskip("pyzx")
    quick = settings(database=None, derandomize=True)
    circuit = find(api.circuits("pyzx"), lambda each: each.twoqubitcount() > 0, settings=quick)
    assert isinstance(circuit, pyzx.Circuit) and len(circuit.gates) == 1
    with pytest.raises(api.UsageError, match="cannot have the feature 'measure'"):
        api.circuits("pyzx", features=["measure"])
    with pytest.raises(api.UsageError, match="did you mean 'pyzx'"):
        api.circuits("pyzz")
