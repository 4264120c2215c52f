"""Checks a campaign on an old release as a maintainer would: how small its findings are, and whether their scripts
exit 1 where only that release is installed, and 0 on the installed version wherever the bug has been fixed.

python benchmarks/triage.py FOLDER...
"""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from uv import find_uv_bin

from qfuzz.crashes.bucket import WRONG_RESULTS
from qfuzz.crashes.export import run_script
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.oracles.verdict import Kind
from qfuzz.program.walk import count_ops
from qfuzz.store.database import Store
from qfuzz.store.records import Record, load_records
from qfuzz.targets.environments import release_python
from qfuzz.targets.request import open_target

NEED_A_COMPANION = ("AerSimulator", "qasm3.loads", "circuit_from_qasm")  # separate packages that are under test
LIMIT = 3.0  # hangs are left out, since their scripts wait for the campaign's whole timeout


def bare_environment(folder: Path, requirement: str) -> str:
    python = str(folder / "bin" / "python")
    for arguments in (
        ["venv", "--python", sys.executable, str(folder)],
        ["pip", "install", "--compile-bytecode", "--python", python, requirement],
    ):
        subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)
    return python


def check(records: list[Record], scratch: Path) -> None:
    results: Counter[str] = Counter()
    lengths = []
    script = scratch / "repro.py"
    with open_target(records[0].request.on(records[0].finding.compiler)) as current:
        release = f"{current.compiler.distribution}=={records[0].finding.version}"
        python = bare_environment(scratch / "release", release)
        for finding in (record.finding for record in records):
            script.write_text(finding.script)
            lengths += [len(script.read_text().splitlines())] * (finding.kind in WRONG_RESULTS)
            if finding.component.startswith(NEED_A_COMPANION) and finding.compiler != "tket":
                with_companions = release_python(current.kind, finding.version)
                runs = [("with its simulator or importer, exit", run_script(with_companions, script, 30), 1)]
            else:
                runs = [("on the release, exit", run_script(python, script, 30), 1)]
            if replay(current, finding, LIMIT).result is Replayed.FIXED:
                runs.append(("fixed since, exit", run_script(current.python, script, 30), 0))
            for where, run, expected in runs:
                results[f"{where} {run.status}"] += 1
                if run.status != expected:
                    print(f"  {finding.id} {finding.component}: {where} {run.status}: {run.printed.strip()[-200:]!r}")
    median = statistics.median(count_ops(record.finding.case.program) for record in records)
    print(f"{release}: {len(records)} findings, median {median:g} operations; {dict(sorted(results.items()))}")
    short = sum(length <= 60 for length in lengths)
    print(f"  wrong results: median {statistics.median(lengths):g} lines, {short} of {len(lengths)} within 60")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with Store(Path(name)) as store:
            found = [
                record
                for record in load_records(store)
                if record.status == "new" and record.finding.kind is not Kind.HANG
            ]
        for request in dict.fromkeys(record.request for record in found):
            with tempfile.TemporaryDirectory() as temporary:
                check([record for record in found if record.request == request], Path(temporary))
