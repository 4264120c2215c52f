"""Writes a finding out as files for a bug report, and runs its script before saying that it works."""

from __future__ import annotations

import contextlib
import os
import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from qfuzz.crashes.finding import Finding
from qfuzz.crashes.report import REGRESSION_TEST, bug_report
from qfuzz.crashes.script import in_many_processes
from qfuzz.crashes.text import without_local_paths
from qfuzz.oracles.verdict import Kind
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program
from qfuzz.targets.client import MEMORY_LIMIT, host_environment
from qfuzz.targets.compiler import Compiler

FLAKY_ATTEMPTS = 10
STEADY_ATTEMPTS = 6
STEADY_SECONDS = 20.0
GRACE_SECONDS = 60
LONGEST_OUTPUT = 4000


@dataclass(frozen=True)
class ScriptRun:
    status: int
    printed: str


def _limit_memory() -> None:
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT if hard < 0 else min(MEMORY_LIMIT, hard), hard))


def run_script(python: str, script: Path, timeout: float) -> ScriptRun:
    """In a process of its own, as a maintainer would, but with a host's memory: the bug may be that it eats all."""
    with subprocess.Popen(
        [python, script.name],
        cwd=script.parent,
        env={**host_environment(), "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,  # some scripts start themselves anew, and those copies must end with them
        preexec_fn=_limit_memory if sys.platform == "linux" else None,
    ) as process:
        try:
            output, _ = process.communicate(timeout=8 * timeout + GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return ScriptRun(2, "the script did not end")
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
    printed = output.decode(errors="replace").replace(f"{script.parent.resolve()}{os.sep}", "")
    return ScriptRun(process.returncode, without_local_paths(printed)[-LONGEST_OUTPUT:])


def _runs(python: str, script: Path, timeout: float, hits_wanted: int) -> Iterator[ScriptRun]:
    """Runs until the script has shown the fault often enough, cannot run, or has had its tries."""
    hits, enough = 0, time.monotonic() + STEADY_SECONDS
    for _ in range(FLAKY_ATTEMPTS):
        yield (run := run_script(python, script, timeout))
        hits += run.status == 1
        if run.status not in (0, 1) or hits >= hits_wanted or (hits and time.monotonic() > enough):
            return


def write_script(
    finding: Finding, compiler: type[Compiler], python: str, script: Path, timeout: float
) -> tuple[Finding, ScriptRun]:
    """Forked hosts share their memory's layout, so a failure that hangs on it may first come and go here.

    Then the script is made to try several processes, and the finding that is returned says so.
    """
    script.write_bytes(finding.script.encode())
    runs = list(_runs(python, script, timeout, STEADY_ATTEMPTS if compiler.hashes_addresses else 1))
    statuses = [run.status for run in runs]
    if set(statuses) != {0, 1}:
        return finding, runs[-1]
    hit_rate = min(finding.hit_rate, statuses.count(1) / len(runs))
    if finding.kind is Kind.DISTRIBUTION:  # a statistical test that is repeated fails by chance in the end
        return replace(finding, hit_rate=hit_rate), runs[statuses.index(1)]
    finding = replace(finding, hit_rate=hit_rate, script=in_many_processes(finding.script))
    script.write_bytes(finding.script.encode())
    return finding, run_script(python, script, timeout)


def _as_openqasm(program: Program) -> str | None:
    """Version 2, which more tools read, unless it cannot say the program or would leave part of it out."""
    needs_version_3 = features_of(program) & {Feature.DELAY, Feature.BOX}
    for version in (3,) if needs_version_3 else (2, 3):
        with contextlib.suppress(qasm.Unwritable):
            return qasm.write(program, version)
    return None


def export(
    finding: Finding, compiler: type[Compiler], python: str, folder: Path, timeout: float, overwrite: bool = False
) -> tuple[list[Path], ScriptRun]:
    """The files written, and how the script ran with this interpreter."""
    script = folder / "repro.py"
    own = finding.script.encode(), in_many_processes(finding.script).encode()
    if not overwrite and script.exists() and script.read_bytes() not in own:
        raise UsageError(f"{script} holds another reproducer; name an empty folder, or pass --force")
    folder.mkdir(parents=True, exist_ok=True)
    finding, run = write_script(finding, compiler, python, script, timeout)
    name = re.sub(r"[^a-z0-9]+", "_", f"{finding.component} {finding.kind}".lower()).strip("_")
    texts = {
        "report.md": bug_report(finding, compiler, run.printed if run.status == 1 else finding.note),
        f"test_{finding.id}.py": REGRESSION_TEST.format(name=name),
    }
    if (text := _as_openqasm(finding.case.program)) is not None:
        texts["input.qasm"] = text
    elif overwrite:
        (folder / "input.qasm").unlink(missing_ok=True)
    for file_name, text in texts.items():
        (folder / file_name).write_text(text, encoding="utf-8")
    return [script, *(folder / file_name for file_name in texts)], run
