"""Checks of cheap passes for each CPU second, beside another installation of qfuzz, on the same programs.

python benchmarks/cheap.py OTHER_PYTHON [PROGRAMS]

Both run `qfuzz check` with one worker. Start-up and triage are left out.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from campaigns import command

PASSES = {
    "qiskit": "RemoveBarriers InverseCancellation CommutativeCancellation RemoveIdentityEquivalent ElidePermutations"
    " Optimize1qGatesDecomposition ConsolidateBlocks Split2QUnitaries RemoveDiagonalGatesBeforeMeasure Decompose",
    "tket": "RemoveRedundancies CommuteThroughMultis SquashTK1 RemoveBarriers DecomposeBoxes RebaseTket"
    " DecomposeMultiQubitsCX SquashRzPhasedX DelayMeasures FlattenRegisters",
    "cirq": "align_left align_right drop_empty_moments drop_negligible_operations eject_z eject_phased_paulis"
    " expand_composite stratified_circuit synchronize_terminal_measurements merge_single_qubit_gates_to_phxz",
}


def rate(python: str, programs: Path, target: str) -> float:
    with tempfile.TemporaryDirectory() as out:
        options = ["--target", target, "--jobs", "1", "--seed", "1", "--out", out, "--json"]
        options += [word for name in PASSES[target].split() for word in ("--pass", name)]
        run = subprocess.run([python, "-m", "qfuzz", "check", programs, *options], capture_output=True, cwd=out)
    totals = json.loads(run.stdout)
    cpu = totals["cpu_seconds"]
    seconds = cpu["total"] - cpu["start"] - cpu["triage"]
    print(f"  {python}: {totals['checks']:,} checks in {seconds:.1f} CPU seconds", flush=True)
    return float(totals["checks"] / seconds)


def main(other: str, count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--generator", "grammar", "--format", "qasm2", "--seed", 1, "--count", count, "--to", folder]
        subprocess.run(command("generate", *options), check=True, capture_output=True)
        for target in PASSES:
            ours, theirs = (rate(python, Path(folder), target) for python in (sys.executable, other))
            print(f"{target}: {ours:.0f} checks a CPU second against {theirs:.0f}, or {ours / theirs:.2f} times")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 300)
