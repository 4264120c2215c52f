"""Writes a finding out as files for a bug report, and runs its script before saying that it works."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from qfuzz.crashes.finding import Finding
from qfuzz.crashes.report import REGRESSION_TEST, bug_report
from qfuzz.crashes.text import without_local_paths
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.targets.client import host_environment
from qfuzz.targets.compiler import Compiler

FLAKY_ATTEMPTS = 10
LONGEST_OUTPUT = 4000


@dataclass(frozen=True)
class ScriptRun:
    status: int
    printed: str


def run_script(python: str, script: Path, timeout: float) -> ScriptRun:
    """In a process of its own, as a maintainer would."""
    try:
        result = subprocess.run(
            [python, script.name],
            cwd=script.parent,
            env={**host_environment(), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=8 * timeout + 60,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return ScriptRun(2, "the script did not end")
    printed = result.stdout.decode(errors="replace").replace(f"{script.parent.resolve()}{os.sep}", "")
    return ScriptRun(result.returncode, without_local_paths(printed)[-LONGEST_OUTPUT:])


def export(
    finding: Finding, compiler: type[Compiler], python: str, folder: Path, timeout: float, overwrite: bool = False
) -> tuple[list[Path], ScriptRun]:
    """The files written, and how the script ran with this interpreter."""
    script = folder / "repro.py"
    if not overwrite and script.exists() and script.read_bytes() != finding.script.encode():
        raise UsageError(f"{script} holds another reproducer; name an empty folder, or pass --force")
    folder.mkdir(parents=True, exist_ok=True)
    script.write_bytes(finding.script.encode())
    # Forked hosts share their memory's layout, so a failure that hangs on it may first come and go here.
    for attempt in range(1, FLAKY_ATTEMPTS + 1):
        run = run_script(python, script, timeout)
        if run.status != 0:
            finding = replace(finding, hit_rate=min(finding.hit_rate, 1 / attempt))
            break
    name = re.sub(r"[^a-z0-9]+", "_", f"{finding.component} {finding.kind}".lower()).strip("_")
    texts = {
        "report.md": bug_report(finding, compiler, run.printed if run.status == 1 else finding.note),
        f"test_{finding.id}.py": REGRESSION_TEST.format(name=name),
    }
    for version in (3, 2):  # version 2, which more tools read, wins where it can say it
        with contextlib.suppress(qasm.Unwritable):
            texts["input.qasm"] = qasm.write(finding.case.program, version)
    if "input.qasm" not in texts and overwrite:
        (folder / "input.qasm").unlink(missing_ok=True)
    for file_name, text in texts.items():
        (folder / file_name).write_text(text, encoding="utf-8")
    return [script, *(folder / file_name for file_name in texts)], run
