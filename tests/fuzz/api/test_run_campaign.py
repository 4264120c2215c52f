import subprocess
import sys
from pathlib import Path

import pytest

import qfuzz
from support.own_targets import FOLDER


def test_importing_qfuzz_loads_nothing_else():
    source = "import sys, qfuzz; print([n for n in sys.modules if n.startswith(('qfuzz.', 'numpy', 'hypothesis'))])"
    assert subprocess.run([sys.executable, "-c", source], capture_output=True, text=True).stdout == "[]\n"


def test_every_public_name_loads_and_is_documented():
    page = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
    assert all(getattr(qfuzz, name).__doc__ and name in page for name in qfuzz.__all__)


def test_a_campaign_on_a_function(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(FOLDER)
    from qiskit_passes import shift_phase

    result = qfuzz.run_campaign(shift_phase, targets="qiskit", contract="phase", programs=6, seed=1, out=tmp_path)
    assert result.exit_status == 1
    assert {(one.kind, one.component) for one in result.findings} == {("global-phase", "qiskit_passes:shift_phase")}
    with pytest.raises(AssertionError, match=f"qfuzz export {result.findings[0].id}"):
        result.assert_clean()


def test_a_clean_campaign_leaves_no_folder():
    result = qfuzz.run_campaign(targets="cmd:cat {in}", programs=6, seed=1)
    result.assert_clean()
    assert result.verdicts["pass"] > 0 and result.folder is None


def test_bad_usage():
    with pytest.raises(qfuzz.UsageError, match="never end"):
        qfuzz.run_campaign()
    with pytest.raises(qfuzz.UsageError, match="another process cannot import"):
        qfuzz.run_campaign(lambda circuit: circuit, seconds=5)
