"""Checks for each CPU second: qfuzz beside the two yardsticks, on the same programs and preset settings.

python benchmarks/speed.py [PROGRAMS]

Each program is a `random_circuit` of the `operator` yardstick, at 2 to 10 qubits, and meets each optimisation level.
Every method works out the input's meaning once for a program (sampling compiles it for that), and makes one call of
`transpile` for each check.
Two further columns judge nothing, and so bound what any oracle could reach: `transpile` alone, and a pass manager that
has been built beforehand.
"""

from __future__ import annotations

import os
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.client import host_environment
from qfuzz.targets.settings import Device, Settings, Step
from qfuzz.targets.target import Target

os.environ.update(host_environment())  # one thread, as in a host; Qiskit reads these when it is imported

import yardstick_methods as yardstick
from qiskit import generate_preset_pass_manager

WIDTHS = range(2, 11)
USUAL_WIDEST = 6  # of the programs that the `operator` yardstick hunts with
Options = list[dict[str, Any]]


def by_operator(case: yardstick.Case, levels: Options) -> int:
    circuit = yardstick.build(case["width"], case["gates"])
    expected = yardstick.Operator(circuit)
    return sum(yardstick.operators_agree(circuit, expected, options) for options in levels)


def by_sampling(case: yardstick.Case, levels: Options) -> int:
    circuit, shots = yardstick.build(case["width"], case["gates"]), yardstick.shots_for(case["width"])
    circuit.measure_all()
    source, *outputs = (
        yardstick.sample(yardstick.transpile(circuit, qubits_initially_zero=False, **options), shots, seed)
        for seed, options in enumerate([{"optimization_level": 0, "basis_gates": ["u", "cx"]}, *levels])
    )
    return sum(yardstick.ks_2samp(source, output, method="asymp").pvalue > 0.05 for output in outputs)


def by_no_oracle(case: yardstick.Case, levels: Options) -> int:
    circuit = yardstick.build(case["width"], case["gates"])
    return len([yardstick.transpile(circuit, qubits_initially_zero=False, **options) for options in levels])


def seconds_with_managers(case: yardstick.Case, levels: Options) -> float:
    managers = [generate_preset_pass_manager(qubits_initially_zero=False, **options) for options in levels]
    start, circuit = time.process_time(), yardstick.build(case["width"], case["gates"])
    for manager in managers:
        manager.run(circuit)
    return time.process_time() - start


def by_qfuzz(target: Target, case: yardstick.Case, levels: Options) -> int:
    gates = [Gate(name, tuple(qubits), tuple(angles)) for name, qubits, angles in case["gates"]]
    program, batch = Program.of(case["width"], gates), []
    for options in levels:
        edges = options["coupling_map"] and tuple(map(tuple, options["coupling_map"]))
        chosen = Data(
            optimization_level=options["optimization_level"],
            seed=options["seed_transpiler"],
            qubits_initially_zero=False,
        )
        settings = Settings(
            (Step("transpile", chosen),), Device(case["width"], edges, basis=tuple(options["basis_gates"]))
        )
        batch.append((settings, target.compiler.recipe(program, settings)))
    results = Examiner(target, 60).open(program).run(batch)
    return sum(result.judgement is not None and result.judgement.verdict == "pass" for result in results)


def main(count: int) -> None:
    rng, totals, agreed = random.Random(1), Counter[str](), Counter[str]()
    with Target("qiskit") as target:
        methods: dict[str, Callable[[yardstick.Case, Options], int]] = {
            "qfuzz": lambda case, levels: by_qfuzz(target, case, levels),
            "operator": by_operator,
            "sampling": by_sampling,
            "transpile alone": by_no_oracle,
        }
        for row, width in enumerate([WIDTHS[-3], *WIDTHS]):  # the first row warms up
            seconds = Counter[str]()
            for _ in range(count if row else 1):
                case = yardstick.draw_operator_case(rng, width)
                levels = [{**case["options"], "optimization_level": level} for level in range(4)]
                for name, method in methods.items():
                    start = time.process_time() + target.host.cpu_seconds
                    agreed[name] += method(case, levels) * bool(row)
                    seconds[name] += time.process_time() + target.host.cpu_seconds - start
                seconds["manager alone"] += seconds_with_managers(case, levels)
            if row:
                totals.update(seconds)
                show(f"{width} qubits", 4 * count, seconds)
            if row and width == USUAL_WIDEST:
                show(f"{WIDTHS[0]} to {width}", 4 * count * row, totals)
    show("all", 4 * count * len(WIDTHS), totals)
    print(f"passed, of {4 * count * len(WIDTHS)}:", dict(agreed))


def show(label: str, checks: int, seconds: Counter[str]) -> None:
    rates = (f"{name} {checks / spent:6.1f} ({spent / seconds['qfuzz']:4.1f}×)" for name, spent in seconds.items())
    print(f"{label:10}", *rates, sep="   ", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 8)
