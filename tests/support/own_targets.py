"""Opens the targets of a user whose code is in `own_code`, and runs what they find."""

import os
import subprocess
import sys
from pathlib import Path

from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import triage
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Settings, Step

FOLDER = Path(__file__).with_name("own_code")


def open_own(text, *passes, folder=FOLDER, **options):
    return open_target(TargetRequest(text, passes, str(folder), Data(options)))


def gates(text, width=2):
    """From words such as `h:0 cx:0,1`."""
    words = (word.split(":") for word in text.split())
    return Program.of(width, [Gate(name, tuple(map(int, qubits.split(",")))) for name, qubits in words])


def judge(target, subject, program, limit=3.0):
    return Examiner(target, limit).judge(Case(program, Settings((Step(subject),))))


def judge_generated(target, subject, count):
    """The judgements on those generated programs that the subject takes."""
    judgements = []
    for index in range(count):
        program = nth_program(GENERATORS["grammar"], Request(target.compiler.profile), 1, index)
        try:
            judgements.append(judge(target, subject, program))
        except Declined:
            continue
    return judgements


def confirmed(target, subject, program, timeout=30.0):
    case = Case(program, Settings((Step(subject),)))
    finding = triage(target, case, judge(target, subject, program, timeout / 10), timeout=timeout)
    assert finding.outcome is Outcome.CONFIRMED and finding.independent, finding.note
    return finding


def status_of_script(finding, folder):
    """Run from a folder of its own, where qfuzz cannot be imported."""
    (folder / "qfuzz.py").write_text("raise ImportError")
    (folder / "repro.py").write_text(finding.script)
    environment = {**os.environ, "QFUZZ_FOLDER": str(FOLDER)}
    return subprocess.run(
        [sys.executable, "repro.py"], cwd=folder, env=environment, capture_output=True, timeout=120
    ).returncode
