"""The faults of `benchmarks/planted.py` are what it says they are."""

import importlib
import subprocess
from importlib import metadata
from pathlib import Path

import pytest

from qfuzz.crashes.baseline import choose_baseline

pytestmark = pytest.mark.skipif(
    (metadata.version("qiskit"), metadata.version("cirq-core")) != ("2.6.3", "1.7.0"),
    reason="the faults are written for other releases",
)


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    return importlib.import_module("planted")


def test_each_fault_changes_one_line_and_half_are_beside_a_known_bug(benchmark):
    faults = benchmark.load_faults().values()
    for fault in faults:
        old, new = (source.splitlines() for source in fault.sources())
        assert sum(one != other for one, other in zip(old, new, strict=True)) == 1
        assert "qfuzz" not in fault.script.read_text()
    assert 2 * sum(map(benchmark.has_known_bug, faults)) >= len(faults) >= 30


def test_a_copy_has_the_fault_and_the_installed_compiler_stays_as_it_was(benchmark, tmp_path):
    fault = benchmark.load_faults()["gate_loses_phase"]
    before = fault.sources()
    python = benchmark.make_copy(fault, tmp_path / "copy")
    shown = subprocess.run([python, fault.script], capture_output=True, text=True, check=False)
    assert (shown.returncode, shown.stderr) == (1, "")
    assert fault.sources() == before


def test_an_old_bug_is_not_credited_to_a_fault(benchmark, tmp_path):
    fault = benchmark.load_faults()["final_reset_idle_qubit"]
    known = next(one.finding for one in choose_baseline(None).of("qiskit") if one.finding.component == "LightCone")
    assert not benchmark.is_caused(known, fault, benchmark.make_copy(fault, tmp_path / "copy"))
