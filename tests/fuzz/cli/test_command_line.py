import signal
import subprocess
import sys
import venv

import pytest

from qfuzz.campaign.options import parse_duration
from support.command import COMMAND, qfuzz, qfuzz_json


def test_help_imports_no_compiler():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert "Usage: qfuzz" in result.stdout
    assert "typer" in imported
    assert not imported & {"qiskit", "pytket", "cirq", "numba", "numpy"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "--target", "qiskt"], "did you mean 'qiskit'"),
        (["run", "--target", "qiskit==soon"], "not a version"),
        (["run", "--target", "qiskit==0.45.0"], "too old"),
        (["run", "--target", "qiskit@/no/such/python"], "no interpreter"),
        (["run", "--time", "soon"], "such as 30s"),
        (["run", "--generator", "gramar"], "did you mean 'grammar'"),
        (["run", "--target", "qiskit", "--jobs", "1", "--pass", "SabreSwop"], "did you mean 'SabreSwap'"),
        (["run", "--baseline", "nowhere.toml"], "no baseline at"),
        (["status"], "no campaign in"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(arguments, words, tmp_path):
    result = qfuzz(*arguments, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert words in line
    assert result.returncode == 2


def test_a_missing_compiler_is_named_with_the_fix(tmp_path):
    venv.create(tmp_path / "empty")
    result = qfuzz("run", "--jobs", 1, "--target", f"tket@{tmp_path}/empty/bin/python", cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert "install pytket there" in line
    assert result.returncode == 2


@pytest.mark.parametrize(("text", "seconds"), [("90", 90), ("30s", 30), ("1.5m", 90), ("1h30m", 5400), ("2d", 172800)])
def test_durations(text, seconds):
    assert parse_duration(text, "--time") == seconds


def test_a_deterministic_run_repeats_with_any_number_of_workers(tmp_path):
    def run(jobs):
        arguments = ["--target", "qiskit", "--deterministic", "--seed", 3, "--programs", 12]
        totals = qfuzz_json("run", *arguments, "--jobs", jobs, "--out", tmp_path / str(jobs))
        return totals["programs"], totals["verdicts"], [(found["id"], found["hits"]) for found in totals["findings"]]

    first = run(1)
    assert first[0] == 12
    assert first[1]["pass"] > 50 and first[2]
    assert run(2) == first


def test_ctrl_c_stops_cleanly_and_the_next_run_continues(tmp_path):
    arguments = ["run", "--target", "qiskit", "--pass", "RemoveBarriers", "--jobs", "1"]
    with subprocess.Popen(
        [*COMMAND, *arguments], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        seed = run.stdout.readline().split()
        assert run.stdout.readline().startswith("testing qiskit")
        while not qfuzz_json("status", cwd=tmp_path)["checks"]:
            assert run.poll() is None
        run.send_signal(signal.SIGINT)
        printed, complaints = run.communicate(timeout=60)
    assert (seed[0], complaints) == ("seed", "")
    assert run.returncode in (0, 1)
    assert "CPU seconds" in printed
    before = qfuzz_json("status", cwd=tmp_path)
    after = qfuzz_json(*arguments, "--programs", 10, cwd=tmp_path)
    assert (after["seed"], after["programs"]) == (int(seed[1]), before["programs"] + 10)
