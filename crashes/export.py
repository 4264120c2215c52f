"""Writes a finding out as files for a bug report, and runs its script before saying that it works."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.reproducer.prove import prove
from qfuzz.crashes.reproducer.report import REGRESSION_TEST, bug_report
from qfuzz.crashes.reproducer.script import in_many_processes
from qfuzz.crashes.stored import is_foreign
from qfuzz.crashes.text import without_local_paths
from qfuzz.oracles.verdict import Kind
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program
from qfuzz.program.saving import check_files, is_unedited, save_files
from qfuzz.targets import processes
from qfuzz.targets.client import MEMORY_LIMIT, host_environment
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.masking import mask
from qfuzz.targets.target import Target

FLAKY_ATTEMPTS = 10
STEADY_ATTEMPTS = 6
STEADY_SECONDS = 20.0
GRACE_SECONDS = 60
LONGEST_OUTPUT = 4000


@dataclass(frozen=True)
class ScriptRun:
    status: int
    printed: str


def run_script(python: str, script: Path, timeout: float, project: str = "") -> ScriptRun:
    """In a process of its own, as a maintainer would, but with a host's memory: the bug may be that it eats all.

    `project` is the folder of the user's own pass or command.
    """
    environment = {**host_environment(), "PYTHONIOENCODING": "utf-8", "QFUZZ_FOLDER": project or os.getcwd()}
    limit_memory = functools.partial(processes.lower_limit, resource.RLIMIT_AS, MEMORY_LIMIT)
    try:
        status, output = processes.run(
            [python, script.name],
            8 * timeout + GRACE_SECONDS,
            cwd=script.parent,
            env=environment,
            preexec_fn=limit_memory if sys.platform == "linux" else None,
        )
    except subprocess.TimeoutExpired:
        return ScriptRun(2, "the script did not end")
    printed = output.replace(f"{script.parent.resolve()}{os.sep}", "")
    return ScriptRun(status, without_local_paths(printed, project)[-LONGEST_OUTPUT:])


def _runs(python: str, script: Path, timeout: float, hits_wanted: int, project: str) -> Iterator[ScriptRun]:
    """Runs until the script has shown the fault often enough, cannot run, or has had its tries."""
    hits, enough = 0, time.monotonic() + STEADY_SECONDS
    for _ in range(FLAKY_ATTEMPTS):
        yield (run := run_script(python, script, timeout, project))
        hits += run.status == 1
        if run.status not in (0, 1) or hits >= hits_wanted or (hits and time.monotonic() > enough):
            return


def write_script(
    finding: Finding, compiler: Compiler, python: str, script: Path, timeout: float, project: str = ""
) -> tuple[Finding, ScriptRun]:
    """Forked hosts share their memory's layout, so a failure that hangs on it may first come and go here.

    Then the script is made to try several processes, and the finding that is returned says so.
    """
    script.write_bytes(finding.script.encode())
    runs = list(_runs(python, script, timeout, STEADY_ATTEMPTS if compiler.hashes_addresses else 1, project))
    statuses = [run.status for run in runs]
    if set(statuses) != {0, 1}:
        return finding, runs[-1]
    hit_rate = min(finding.hit_rate, statuses.count(1) / len(runs))
    if finding.kind is Kind.DISTRIBUTION:  # a statistical test that is repeated fails by chance in the end
        return replace(finding, hit_rate=hit_rate), runs[statuses.index(1)]
    finding = replace(finding, hit_rate=hit_rate, script=in_many_processes(finding.script))
    script.write_bytes(finding.script.encode())
    return finding, run_script(python, script, timeout, project)


def _as_openqasm(program: Program) -> str | None:
    """Version 2, which more tools read, unless it cannot say the program or would leave part of it out."""
    needs_version_3 = features_of(program) & {Feature.DELAY, Feature.BOX}
    for version in (3,) if needs_version_3 else (2, 3):
        with contextlib.suppress(qasm.Unwritable):
            return qasm.write(program, version)
    return None


def with_fresh_script(target: Target, finding: Finding, timeout: float) -> Finding:
    """Written from the case. The stored one serves only if this user made it, and no fresh one shows the bug."""
    has_own = bool(finding.script) and not is_foreign(finding.script)
    if finding.case.recorded and not has_own:
        raise UsageError(f"{finding.id} was recorded by `qfuzz watch` and has no script of yours; see `qfuzz show`")
    if finding.needs_two_versions or finding.case.recorded:
        if not has_own:
            raise UsageError(f"a script for {finding.id} needs both versions; run `qfuzz regress` here to write one")
        return finding
    try:
        fresh = prove(target, replace(finding, script=""), timeout, trusted=finding.kind is Kind.HANG)
    except Declined as reason:
        raise UsageError(f"{finding.compiler} {target.version} does not take {finding.id}: {reason}") from reason
    if has_own and fresh.outcome is not Outcome.CONFIRMED:
        return finding
    if not fresh.script:
        raise UsageError(f"{finding.id} does not fail now, so there is no reproducer to write")
    return fresh


def _other_tests(finding: Finding, folder: Path) -> list[Path]:
    """Those of other findings, which go with the repro.py that is there."""
    return [path for path in folder.glob("test_*.py") if path.stem != f"test_{finding.id}" and is_unedited(path)]


def check_folder(finding: Finding, folder: Path, overwrite: bool) -> None:
    """Raises `UsageError` where exporting would lose something."""
    if not overwrite and _other_tests(finding, folder) and (folder / "repro.py").exists():
        raise UsageError(f"{folder} holds another reproducer; name an empty folder, or pass --force")
    texts = dict.fromkeys(("repro.py", "report.md", f"test_{finding.id}.py"), "")
    text = _as_openqasm(finding.case.program)
    check_files(folder, texts if text is None else {**texts, "input.qasm": text}, force=overwrite)


def export(
    finding: Finding,
    compiler: Compiler,
    python: str,
    folder: Path,
    timeout: float,
    overwrite: bool = False,
    project: str = "",
) -> tuple[list[Path], ScriptRun]:
    """The files written, and how the script ran with this interpreter."""
    check_folder(finding, folder, overwrite)
    finding = replace(finding, script=mask(finding.script))
    with tempfile.TemporaryDirectory(prefix="qfuzz-") as empty:  # a script imports whatever lies beside it
        finding, run = write_script(finding, compiler, python, Path(empty, "repro.py"), timeout, project)
    name = re.sub(r"[^a-z0-9]+", "_", f"{finding.component} {finding.kind}".lower()).strip("_")
    report = bug_report(finding, compiler, run.printed if run.status == 1 else finding.note)
    texts = {
        "repro.py": finding.script,
        "report.md": without_local_paths(report, project),
        f"test_{finding.id}.py": REGRESSION_TEST.format(name=name),
    }
    if (text := _as_openqasm(finding.case.program)) is not None:
        texts["input.qasm"] = mask(text)
    files = save_files(folder, texts, force=overwrite)
    for stale in (folder / "input.qasm", *_other_tests(finding, folder)):
        if overwrite and stale not in files and is_unedited(stale):
            stale.unlink()
    return files, run
