"""Asks whether another build of the compiler has a failure too.

A known bug often strikes the very cases that a new one does, so it is not enough that both builds fail: they must raise
the same error, or give equivalent outputs.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.triage.rewording import is_rewording
from qfuzz.oracles.conformance import Nonconforming
from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.limits import EQUAL, Undecided
from qfuzz.oracles.verdict import WRONG_MEANING, Judgement, Kind, Verdict
from qfuzz.program.form import Gate, Program, Register, Reset
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Contract
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

FRESH_TRIES = 12
WARM_TRIES = 24
RESTARTS = 3
FURTHER_RESTARTS = 14  # for a failure that has been seen to go by addresses


class Likeness(Enum):
    """What the other build makes of a case that fails here."""

    SAME = auto()  # the same error, or an equivalent wrong output
    HANDLED = auto()  # a right output, or a documented refusal
    DIFFERENT = auto()  # another failure
    UNKNOWN = auto()  # it cannot run the case, or the outputs cannot be compared

    @property
    def is_change(self) -> bool:
        return self in (Likeness.HANDLED, Likeness.DIFFERENT)


@dataclass(frozen=True)
class _Attempt:
    """One run of a case. A wrong result comes with its output for each binding of the symbols."""

    judgement: Judgement
    contract: Contract
    outputs: tuple[Output, ...] = ()


def _attempt(examiner: Examiner, case: Case) -> _Attempt:
    """Raises `Declined`."""
    run = examiner.examine(case)
    attempt = _Attempt(run.judgement, run.contract)
    if attempt.judgement.kind in WRONG_MEANING:
        with contextlib.suppress(Undecided, Nonconforming):
            return replace(attempt, outputs=tuple(run.examination.outputs(run.reply.answer)))
    return attempt


def _as_source(output: Output, source: Program) -> Program:
    """The output as a program to compare another with: its qubits back in place, and its further bits scratch."""
    program = output.program
    width = max(program.num_qubits, source.num_qubits)
    place, swaps = list(output.final or range(source.num_qubits)), []
    for qubit in range(len(place)):
        if (wire := place[qubit]) != qubit:
            swaps.append(Gate("swap", (qubit, wire)))
            place = [wire if other == qubit else qubit if other == wire else other for other in place]
    spare = [Reset((wire,)) for wire in range(source.num_qubits, width)]
    scratch = program.num_bits - source.num_bits
    cregs = (*source.cregs, *[Register("scratch", scratch, "uint")] * (scratch > 0))
    return replace(Program.of(width, [*spare, *program.body, *swaps]), cregs=cregs)


def _are_equivalent(first: _Attempt, second: _Attempt, source: Program) -> bool:
    """Raises `Undecided`."""
    if first.outputs == second.outputs:
        return True
    if len(first.outputs) != len(second.outputs):
        raise Undecided("only one of the outputs can be read")
    # Two builds may round differently, and a tenth of the fault is too little to be another fault.
    allowed = max(EQUAL, min(1e-3, (first.judgement.distance or 0) / 10))
    doubt = None
    for pair in zip(first.outputs, second.outputs, strict=True):
        narrow, wide = sorted((_as_source(output, source) for output in pair), key=lambda one: one.num_qubits)
        result = compare(wide, narrow, first.contract, enough=allowed, tolerance=allowed)
        if result.exceeds(allowed) or (first.contract.phase and abs(result.phase or 0) > allowed):
            return False
        doubt = doubt if result.proved else result.doubt
    if doubt is not None:  # agreement on a sample of inputs is no evidence that the bug is the old one
        raise Undecided(doubt)
    return True


def _likeness(ours: _Attempt, theirs: _Attempt, source: Program) -> Likeness:
    if theirs.judgement.verdict in (Verdict.PASS, Verdict.REFUSED):
        return Likeness.HANDLED
    if theirs.judgement.verdict is not Verdict.FAIL:
        return Likeness.UNKNOWN
    if not (ours.judgement.same_failure(theirs.judgement) or is_rewording(theirs.judgement, ours.judgement)):
        return Likeness.DIFFERENT
    try:
        return Likeness.SAME if _are_equivalent(ours, theirs, source) else Likeness.DIFFERENT
    except Undecided:
        return Likeness.UNKNOWN


def likeness(own: Examiner, other: Examiner, case: Case, failure: Judgement) -> Likeness:
    """At a glance, for each failure of a campaign. One that comes and goes may look like a change."""
    try:
        theirs = _attempt(other, case)
        ours = _attempt(own, case) if theirs.outputs else _Attempt(failure, theirs.contract)
    except Declined:
        return Likeness.UNKNOWN
    return _likeness(ours, theirs, case.program)


def settled_likeness(
    own: Examiner, other: Examiner, case: Case, failure: Judgement, history: Sequence[Case] = ()
) -> Likeness:
    """Gives the other build as many chances to show the failure as one that comes and goes needs."""
    try:
        tries = (attempt for attempt in _attempts(own, case, history) if attempt.judgement.same_failure(failure))
        ours = None if failure.kind is Kind.HANG else next(tries, None)
        seen: list[_Attempt] = []
        attempts = itertools.chain(_attempts(other, case, history), _further_attempts(own, other, case, ours))
        for theirs in itertools.islice(attempts, 1 if failure.kind is Kind.HANG else None):
            # Where the failure did not recur here, its output is gone, and the same kind of failure has to do.
            found = _likeness(ours or replace(theirs, judgement=failure), theirs, case.program)
            # A build whose wrong outputs differ from one run to the next cannot be told from this one by them.
            is_alike = theirs.judgement.same_failure(failure)
            if is_alike and seen and _likeness(seen[0], theirs, case.program) is Likeness.DIFFERENT:
                return Likeness.SAME
            if not found.is_change:
                return found
            seen += [theirs] * is_alike
    except Declined:
        return Likeness.UNKNOWN
    return Likeness.DIFFERENT if seen else found


def _attempts(examiner: Examiner, case: Case, history: Sequence[Case]) -> Iterator[_Attempt]:
    """In fresh processes, after the history, in a warm process, and in hosts with other addresses."""
    host, start = examiner.target.host, examiner.target.host.cpu_seconds
    for number in range(FRESH_TRIES + WARM_TRIES):
        if number < FRESH_TRIES:
            host.refresh()
        for earlier in history if number == 1 else ():
            with contextlib.suppress(Declined):
                examiner.judge(earlier)
        yield _attempt(examiner, case)
        if number and host.cpu_seconds - start > examiner.limit / 3:
            break
    yield from _after_restarts(examiner, case, RESTARTS)


def _after_restarts(examiner: Examiner, case: Case, count: int) -> Iterator[_Attempt]:
    for _ in range(count if examiner.target.compiler.hashes_addresses else 0):
        examiner.target.host.close()
        yield _attempt(examiner, case)


def _further_attempts(own: Examiner, other: Examiner, case: Case, ours: _Attempt | None) -> Iterator[_Attempt]:
    """A failure that depends on addresses may well miss a few processes of the other build by chance."""
    again = _after_restarts(own, case, RESTARTS + 1)
    if ours is not None and any(_likeness(ours, attempt, case.program).is_change for attempt in again):
        yield from _after_restarts(other, case, FURTHER_RESTARTS)


class ChangeTrial(Trial):
    """Reduces under "wrong here, and different there", so that a new bug cannot slip into an old one."""

    def __init__(self, target: Target, failure: Judgement, limit: float, other: Target) -> None:
        super().__init__(target, failure, limit)
        self._other = other

    def accepts(self, case: Case, failure: Judgement) -> bool:
        return likeness(self.examiner, Examiner(self._other, self.examiner.limit), case, failure).is_change
