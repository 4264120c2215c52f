"""The error that each subject makes, beside what its contract allows.

Run it as `python benchmarks/allowances.py TARGET [SUBJECT...]`. Compilers approximate next to special angles, so the
programs have one to three gates whose angles lie 1e-9 to 1e-3 from a multiple of π/4, or are random; some gates are
given by their matrices. Each row has the largest error for one gate of the input, and the allowance in that case.
Distances above 0.01 are wrong results and not approximations, and are only counted. `over` counts the outputs between
the allowance and that, each of which a campaign would report as `precision`.
"""

from __future__ import annotations

import argparse
import contextlib
import random
from dataclasses import dataclass
from math import pi

from qfuzz.crashes.reduce.simpler_ops import as_matrix_gate
from qfuzz.oracles.allowance import gates_run, thresholds
from qfuzz.oracles.conformance import Nonconforming
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.examine import Examination, Examiner
from qfuzz.oracles.limits import Undecided, wrong_above
from qfuzz.program.features import Profile
from qfuzz.program.form import Gate, Program
from qfuzz.program.gates import GATES
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Keeps
from qfuzz.targets.host.answers import CircuitOutput, Observed, QasmOutput, Unchanged
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target


@dataclass
class Row:
    checks: int = 0
    over: int = 0
    wrong: int = 0
    error: float = 0.0
    allowed: float = 0.0
    example: str = ""


def near_special(rng: random.Random, profile: Profile) -> Program:
    width = rng.choice((1, 2, 2, 2, 3))
    names = sorted(name for name in profile.gates if name in GATES and 0 < GATES[name].num_qubits <= width)
    weights = [GATES[name].num_qubits * (4 if GATES[name].params else 1) for name in names]

    def angle() -> float:
        if rng.random() < 0.15:
            return rng.uniform(-pi, pi)
        return rng.choice((0, 0, 0, 1, 2, 2, 4, 4, -2)) * pi / 4 + rng.choice((-1, 1)) * 10 ** rng.uniform(-9, -3)

    body = []
    for name in rng.choices(names, weights, k=rng.randint(1, 3)):
        qubits = tuple(rng.sample(range(width), GATES[name].num_qubits))
        gate = Gate(name, qubits, tuple(angle() for _ in GATES[name].params))
        body.append((as_matrix_gate(gate) if "unitary" in profile.gates and rng.random() < 0.25 else None) or gate)
    return Program.of(width, body)


def measure(examination: Examination, settings: Settings, row: Row) -> None:
    program = examination.program
    recipe = examination.target.compiler.recipe(program, settings)
    (reply,) = examination.target.run(program, [recipe], examination.limit)
    answer, contract = reply.answer, recipe.contract
    row.checks += reply.kind is Unchanged
    if contract.keeps is Keeps.NOTHING or reply.kind not in (CircuitOutput, QasmOutput, Observed):
        return
    row.checks += 1
    distance = compare(program, examination.outputs(answer)[0], contract).distance
    if distance > wrong_above(0):
        row.wrong += 1
        return
    if distance > thresholds(program, contract).right:
        row.over += 1
        row.example = f"{distance:.2g} for {settings.describe()} on {program.body}"
    if distance / gates_run(program) > row.error:
        row.error, row.allowed = distance / gates_run(program), contract.per_gate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("subjects", nargs="*")
    parser.add_argument("--programs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--alone", action="store_true", help="leave out the cases in which other steps run too")
    parser.add_argument("--examples", action="store_true", help="show a case that is over its allowance")
    arguments = parser.parse_intermixed_args()
    rng = random.Random(arguments.seed)
    with Target(arguments.target) as target:
        compiler, examiner = target.compiler, Examiner(target, limit=1)
        everything = [name for name, subject in compiler.subjects.items() if subject.category != "simulator"]
        rows = {name: Row() for name in arguments.subjects or everything}
        for _ in range(arguments.programs):
            with contextlib.suppress(Declined):
                examination = examiner.open(near_special(rng, compiler.profile))
                for name, row in rows.items() if examination.is_usable else ():
                    with contextlib.suppress(Declined, Undecided, Nonconforming):
                        settings = compiler.draw(name, examination.program, rng)
                        if len(settings.steps) == 1 or not arguments.alone:
                            measure(examination, settings, row)
    print(f"{'subject':<55}{'checks':>7}{'error':>9}{'allowed':>9}{'over':>6}{'wrong':>6}")
    for name, row in sorted(rows.items(), key=lambda item: -item[1].error):
        print(f"{name:<55}{row.checks:>7}{row.error:>9.1e}{row.allowed:>9.1e}{row.over:>6}{row.wrong:>6}")
        if arguments.examples and row.example:
            print(f"    {row.example}")


if __name__ == "__main__":
    main()
