"""What the two methods of yardstick_methods.py find on the Qiskit releases, with the budget of rediscovery.py.

python benchmarks/yardsticks.py FOLDER [CPU_MINUTES]

They name no pass, so each alarm is credited to a further listed bug of a fitting kind, whose fix is the first release
on which the alarm's case passes. That errs in their favour.
"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from fixed_bugs import BUGS, RELEASES, Bug

from qfuzz.targets.client import host_environment
from qfuzz.targets.environments import release_python
from qfuzz.targets.registry import compiler_class

METHODS = Path(__file__).with_name("yardstick_methods.py")
QISKIT_BUGS = [bug for bug in BUGS if bug.compiler == "qiskit"]


def ask(release: str, *arguments: object, given: object = None) -> Any:
    python = release_python(compiler_class("qiskit"), release.partition("==")[2])
    command = [python, str(METHODS), *map(str, arguments)]
    result = subprocess.run(
        command, input=json.dumps(given), stdout=subprocess.PIPE, text=True, env=host_environment(), check=True
    )
    return json.loads(result.stdout)


def hunted(folder: Path, release: str, method: str, minutes: float) -> dict[str, Any]:
    path = folder / f"{release}.{method}.json"
    if not path.exists():
        path.write_text(json.dumps(ask(release, "hunt", method, 60 * minutes)))
    return json.loads(path.read_text())


def credited(release: str, method: str, failing: list[tuple[Any, str]]) -> set[Bug]:
    bugs, found = [bug for bug in QISKIT_BUGS if release in bug.releases], set()
    for fix in dict.fromkeys(bug.fix for bug in bugs):
        if not failing:
            break
        results = ask(fix, "replay", method, given=[case for case, _ in failing])
        mended = [symptom for (_, symptom), result in zip(failing, results, strict=True) if result is None]
        failing = [alarm for alarm, result in zip(failing, results, strict=True) if result is not None]
        for symptom in mended:
            kinds = ("miscompile", "roundtrip") if symptom == "miscompile" else ("crash", "roundtrip", "invalid-output")
            fitting = (bug for bug in bugs if bug.fix == fix and bug.kind in kinds and bug not in found)
            if first := next(fitting, None):
                found.add(first)
    return found


def main(folder: Path, minutes: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for method in ("operator", "sampling"):
        found: set[Bug] = set()
        for release in (release for release in RELEASES if release.startswith("qiskit")):
            run = hunted(folder, release, method, minutes)
            again = ask(release, "replay", method, given=run["examples"])
            failing = [(case, symptom) for case, symptom in zip(run["examples"], again, strict=True) if symptom]
            found |= credited(release, method, failing)
            print(
                f"{method} on {release}: {run['checks']:,} checks, {sum(run['alarms'].values()):,} alarms;"
                f" {len(again) - len(failing)} of the {len(again)} replayed were noise",
                flush=True,
            )
        print(f"{method}: at most {len(found)} of {len(QISKIT_BUGS)} bugs:", *sorted(bug.component for bug in found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 10)
