"""How far an output may be from its input. Only the input and the contract decide that, never the output."""

from __future__ import annotations

import math
from dataclasses import dataclass

from qfuzz.oracles.limits import EQUAL, wrong_above
from qfuzz.program.form import Block, Call, For, Gate, Op, Power, Program, per_program
from qfuzz.program.walk import blocks_of, count_ops
from qfuzz.targets.contract import Contract

# The most that allowances add up to, however long the program or the pipeline. A missing T gate is 0.39 away.
CAP = 5e-3
MOST_EXCUSED = 0.1


@dataclass(frozen=True)
class Thresholds:
    """An output is right up to the distance `right`, and miscompiled above `wrong`.

    Where the cap cuts an allowance short, the distances up to `excusable` may be the compiler's own approximation or a
    small fault, and so decide nothing.
    """

    right: float
    excusable: float
    wrong: float


def thresholds(source: Program, contract: Contract) -> Thresholds:
    gates = gates_run(source)
    grown, stated = contract.per_gate * gates, contract.tolerance * gates
    right = EQUAL + min(grown, max(CAP, contract.tolerance))
    # What users state is believed in full, so that their own approximation is never called a fault.
    excusable = EQUAL + max(min(grown, MOST_EXCUSED), stated)
    return Thresholds(right, excusable, max(wrong_above(count_ops(source)), excusable, 2 * stated))


@per_program
def gates_run(program: Program) -> int:
    """Each use of a definition and each round of a counted loop counts, and a gate on n > 2 qubits counts n² times."""
    sizes: dict[int, int] = {}

    def of_block(block: Block) -> int:
        return sum(map(of_op, block))

    def of_op(op: Op) -> int:
        if not isinstance(op, Gate | Call):
            return sum(map(of_block, blocks_of(op))) * (len(op.values) if isinstance(op, For) else 1)
        width = len(op.qubits)
        size = width**2 if width > 2 else 1
        if isinstance(op, Call):
            if id(op.definition) not in sizes:
                sizes[id(op.definition)] = of_block(op.definition.body)
            size = sizes[id(op.definition)] * (size if op.modifiers else 1)
        powers = (max(1, math.ceil(abs(one.exponent))) for one in op.modifiers if isinstance(one, Power))
        return min(size * math.prod(powers), 1 << 60)

    return max(1, of_block(program.body))
