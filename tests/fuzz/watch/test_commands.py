"""`qfuzz watch` and `pytest --qfuzz`, as users run them."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

from support.command import qfuzz, qfuzz_json

JOB = """
import sys
from qiskit import QuantumCircuit
from qiskit.circuit.library import TdgGate
from qiskit.transpiler import PassManager, TransformationPass

NAME = {name!r}

class Conjugates(TransformationPass):
    def run(self, dag):
        for node in dag.named_nodes(NAME):
            dag.substitute_node(node, TdgGate())
        return dag

class NeedsArgument(Conjugates):
    def __init__(self, argument):
        super().__init__()

with open("runs", "a") as file:
    print(*sys.argv[1:], file=file)
print("the script's own output")
circuit = QuantumCircuit(3)
circuit.h(0), circuit.cx(0, 1), circuit.t(1), circuit.cx(1, 2)
PassManager([Conjugates()]).run(circuit)
PassManager([NeedsArgument(1)]).run(circuit)
"""
TEST = """
from pytket import Circuit, passes

def test_it():
    passes.CustomPass(lambda circuit: Circuit(1).X(0)).apply(Circuit(1).H(0))
"""


def test_faulty_passes_become_findings_until_they_are_mended(tmp_path):
    (tmp_path / "job.py").write_text(JOB.format(name="t"))
    result = qfuzz("watch", "--json", "job.py", "--out", "-m", cwd=tmp_path)
    totals = json.loads(result.stdout)
    assert result.returncode == totals["exit_status"] == 1 and "own output" in result.stderr
    assert totals["watch"]["first_failure"] == {"pass": "job:Conjugates", "target": "qiskit", "origin": "job.py:24"}
    reduced, recorded = totals["findings"]
    assert (reduced["component"], reduced["ops"], reduced["status"]) == ("job:Conjugates", 1, "new")
    assert (recorded["component"], recorded["ops"], recorded["status"]) == ("job:NeedsArgument", 4, "new")
    shown = qfuzz_json("show", recorded["id"], cwd=tmp_path)
    assert "Tdg" in shown["after"] and "Tdg" not in shown["before"] and "recorded_output" in shown["script"]
    assert (tmp_path / "runs").read_text() == "--out -m\n"

    (tmp_path / "job.py").write_text(JOB.format(name="tdg"))
    result = qfuzz("watch", "--json", "-m", "job", cwd=tmp_path)
    assert result.returncode == 0 and len(json.loads(result.stdout)["now_fixed"]) == 2


def test_a_script_that_fails_is_inconclusive(tmp_path):
    (tmp_path / "job.py").write_text("raise SystemExit(7)")
    result = qfuzz("watch", "--baseline", "none", "job.py", cwd=tmp_path)
    assert result.returncode == 3 and "the script ended with exit status 7" in result.stdout


def test_bad_usage_stops_before_the_script_runs(tmp_path):
    (tmp_path / "job.py").write_text("print('ran')")
    for arguments in (["missing.py"], ["--contract", "phse", "job.py"]):
        result = qfuzz("watch", *arguments, cwd=tmp_path)
        assert (result.returncode, result.stdout) == (2, "")


def test_pytest_fails_on_a_faulty_pass_only_when_asked(tmp_path):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    (tmp_path / "test_job.py").write_text(TEST)
    command = [sys.executable, "-m", "pytest", "-p", project["project"]["entry-points"]["pytest11"]["qfuzz"]]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    plain, asked = (
        subprocess.run([*command, *flags], cwd=tmp_path, env=environment, capture_output=True, text=True)
        for flags in ([], ["--qfuzz", "--qfuzz-baseline", "none"])
    )
    assert (plain.returncode, asked.returncode) == (0, 1) and "1 passed" in asked.stdout
    assert "break its contract is test_job:lambda, at test_job.py::test_it" in asked.stdout
