"""Judges what a simulator made of a circuit, once the exact oracle has passed that circuit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from qfuzz.oracles import statistics
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.limits import CAMPAIGN, Undecided
from qfuzz.oracles.plan import lower
from qfuzz.oracles.reference import Run, distribution_of
from qfuzz.oracles.statistics import Tally
from qfuzz.oracles.verdict import PASSED, Judgement, Kind, Verdict
from qfuzz.program.form import Measure, Program, Register, per_program

SIMULATOR_ERROR = 1e-3  # single precision, and the truncation of matrix product states, stay below this
MOST_FRESH_SHOTS = 60  # times those of the screen, which were chosen with the simulator's speed in mind
WRONG_STATE = "state"

Counts = dict[str, int]


@per_program
def can_be_sampled(program: Program) -> bool:
    """Whether a bound program has a meaning from all zeros, and ends; a simulator would follow a loop for ever."""
    try:
        distribution_of(program, CAMPAIGN)
    except Undecided:
        return False
    return True


def exact_outcomes(source: Program, output: Output) -> Tally:
    """An outcome's low bits are those of the source's result; then come its qubits, measured at the end."""
    program, bits = output.program, source.result_bits
    final = tuple(range(source.num_qubits)) if output.final is None else output.final
    added = tuple(range(program.num_bits, program.num_bits + len(final)))
    measured = replace(
        program,
        cregs=(Register("c", program.num_bits + len(final)),),
        body=(*program.body, *(Measure((wire,), (bit,)) for wire, bit in zip(final, added, strict=True))),
    )
    weights: dict[int, float] = {}
    for record, weight in distribution_of(measured, CAMPAIGN).items():
        outcome = sum((record >> bit & 1) << place for place, bit in enumerate(bits + added))
        weights[outcome] = weights.get(outcome, 0.0) + weight
    return Tally(weights)


def judge_counts(
    source: Program, output: Output, observed: Sequence[Counts], again: Callable[[int], Sequence[Counts]], error: float
) -> Judgement:
    """`again` repeats the simulation with fresh seeds and that many shots. Raises `Undecided`.

    `observed` holds the output's counts, and may hold the source's. `error` is how far those two may be apart.
    """
    exact = exact_outcomes(source, output) if len(observed) == 1 else None

    def tallies(seen: Sequence[Counts]) -> tuple[Tally, Tally]:
        return _tally(seen[0]), exact or _tally(seen[1])

    first = tallies(observed)
    tolerance = SIMULATOR_ERROR if exact else 2 * (SIMULATOR_ERROR + error)
    most_shots = min(statistics.MOST_SHOTS, MOST_FRESH_SHOTS * (first[0].shots or 0))
    alarm = statistics.confirm(
        statistics.screen(*first), first, lambda shots: tallies(again(shots)), tolerance, most_shots
    )
    if alarm is None:
        return PASSED
    variation = statistics.total_variation(alarm.observed, alarm.expected)
    message = (
        f"the counts differ from {'the exact distribution' if exact else 'those of the equivalent source'} "
        f"in {alarm.observed.shots} fresh shots: total variation {variation:.3g}, "
        f"Hellinger distance {statistics.hellinger(alarm.observed, alarm.expected):.3g} ({', '.join(alarm.tests)})"
    )
    return Judgement(Verdict.FAIL, Kind.DISTRIBUTION, message, distance=variation, shots=alarm.observed.shots or 0)


def _tally(counts: Counts) -> Tally:
    return Tally.of({int(outcome[::-1], 2): count for outcome, count in counts.items()})


def _final_state(program: Program) -> np.ndarray:
    """With the first qubit most significant. A unitary program may still set variables, or reset fresh qubits."""
    plan = lower(program.body, CAMPAIGN)
    states = Run(plan, np.eye(1, 1 << program.num_qubits, dtype=np.complex128), CAMPAIGN).branches.states
    if len(states) != 1 or plan.pending:
        raise Undecided("the circuit has no single final state")
    return states.reshape([2] * program.num_qubits).transpose().ravel()


def judge_state(output: Output, actual: np.ndarray) -> Judgement:
    expected = _final_state(output.program)
    distance = float(np.linalg.norm(actual - np.exp(1j * np.angle(np.vdot(expected, actual))) * expected))
    if distance <= SIMULATOR_ERROR:
        return PASSED
    observed, exact = (Tally(dict(enumerate(abs(state) ** 2))) for state in (actual, expected))
    message = (
        f"the simulated state differs from the exact one by {distance:.3g}: total variation "
        f"{statistics.total_variation(observed, exact):.3g}, "
        f"Hellinger distance {statistics.hellinger(observed, exact):.3g}"
    )
    return Judgement(Verdict.FAIL, Kind.DISTRIBUTION, message, WRONG_STATE, distance=min(2.0, distance))
