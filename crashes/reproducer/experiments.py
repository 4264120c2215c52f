"""Finds the plainest experiment whose outcomes tell the output from the input, by the reference semantics."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from qfuzz.crashes.reproducer.evidence import Evidence
from qfuzz.oracles.distribution import exact_outcomes
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Gate, Program
from qfuzz.targets.contract import Keeps

WIDEST = 6
LEAST_CHANCE = 0.2  # of each right outcome, so that `MANY_SHOTS` miss one less than once in 100 million runs
FEW_SHOTS, MANY_SHOTS = 20, 100
_PREPARATIONS = {"0": "", "1": "x", "+": "h", "-": "xh", "r": "hs", "l": "xhs"}


@dataclass(frozen=True)
class Plan:
    """The `rotated` qubits get a Hadamard before the `measured` ones are read. The input gives `expected` alone."""

    prepared: tuple[tuple[str, int], ...]
    rotated: tuple[int, ...]
    measured: tuple[int, ...]
    expected: tuple[str, ...] = ()

    @property
    def shots(self) -> int:
        return FEW_SHOTS if len(self.expected) == 1 else MANY_SHOTS


def _chances(source: Program, side: Output, plan: Plan) -> Counter[str]:
    """Each outcome has the bits of the result, and then every qubit."""
    final = side.final or range(source.num_qubits)
    before, after = (
        [Gate(name, (qubit,)) for name, qubit in plan.prepared],
        [Gate("h", (final[q],)) for q in plan.rotated],
    )
    whole = replace(side, program=replace(side.program, body=(*before, *side.program.body, *after)))
    width, weights = len(source.result_bits) + source.num_qubits, exact_outcomes(source, whole).weights
    return Counter({f"{outcome:0{width}b}"[::-1]: weight for outcome, weight in weights.items()})


def _seen(chances: Counter[str], bits: int, measured: tuple[int, ...]) -> Counter[str]:
    seen: Counter[str] = Counter()
    for outcome, chance in chances.items():
        seen[outcome[:bits] + "".join(outcome[bits + qubit] for qubit in measured)] += chance
    return Counter({outcome: chance for outcome, chance in seen.items() if chance > 1e-9})


def _preparations(evidence: Evidence, qubits: range) -> Iterator[tuple[tuple[str, int], ...]]:
    free = [qubit for qubit in qubits if qubit not in evidence.zeroed]
    yield ()
    yield from (((name, qubit),) for name in "xh" for qubit in free)
    if evidence.witness is not None and evidence.witness.label:
        letters = zip(evidence.witness.qubits, evidence.witness.label, strict=False)
        yield tuple((name, qubit) for qubit, letter in letters if qubit in free for name in _PREPARATIONS[letter])


def telling_plan(evidence: Evidence) -> Plan | None:
    """One in which the output often gives an outcome that the input never does."""
    source, output = evidence.source, evidence.output
    if source is None or output is None or output.program.num_qubits > WIDEST:
        return None
    bits, qubits = len(source.result_bits), range(source.num_qubits)
    readable = tuple(qubits) if evidence.recipe.contract.keeps is Keeps.STATE else ()
    with contextlib.suppress(Undecided):
        for prepared in _preparations(evidence, qubits):
            for rotated in dict.fromkeys([(), readable]):
                sides = [_chances(source, side, Plan(prepared, rotated, ())) for side in (Output(source), output)]
                for measured in dict.fromkeys([(), *((qubit,) for qubit in readable), readable]):
                    due, got = (_seen(side, bits, measured) for side in sides)
                    wrong = sum(chance for outcome, chance in got.items() if outcome not in due)
                    if min(due.values()) >= LEAST_CHANCE and wrong > 0.45:
                        return Plan(prepared, measured if rotated else (), measured, tuple(sorted(due)))
    return None


def plans_for_simulator(program: Program) -> Iterator[Plan]:
    """From all zeros, reading the bits alone, and then the qubits too."""
    with contextlib.suppress(Undecided):
        chances = _chances(program, Output(program), Plan((), (), ()))
        for measured in ((), tuple(range(program.num_qubits))):
            due = _seen(chances, len(program.result_bits), measured)
            if all(due) and min(due.values()) >= LEAST_CHANCE:
                yield Plan((), (), measured, tuple(sorted(due)))
