"""Asks, within an allowance, whether a case still shows one failure."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.validate import is_valid
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target


class Spent(Exception):
    """The allowance is used up."""


def judge_afresh(examiner: Examiner, case: Case, history: Sequence[Case] = ()) -> Judgement:
    """In a process that has compiled nothing but `history`. Raises `Declined`."""
    examiner.target.host.refresh()
    for earlier in history:
        with contextlib.suppress(Declined):
            examiner.judge(earlier)
    return examiner.judge(case)


def recurrence(failure: Judgement, judgement: Judgement) -> bool | None:
    """Whether the judgement is that failure again. None where it neither passed nor failed."""
    if judgement.verdict not in (Verdict.PASS, Verdict.FAIL):
        return None
    return judgement.same_failure(failure) and judgement.site == failure.site


class Trial:
    """`failure` follows the latest case that showed it. A failure that comes and goes gets several `attempts`."""

    def __init__(self, target: Target, failure: Judgement, limit: float) -> None:
        self.target, self.examiner, self.failure = target, Examiner(target, limit), failure
        self.history: tuple[Case, ...] = ()
        self.always_fresh = False
        self.attempts = 1
        self.calls = 0
        self.graver: tuple[Case, Judgement] | None = None  # met while looking for a loss of precision
        self._last_call = self._last_second = float("inf")

    def allow(self, *, seconds: float = float("inf"), calls: float = float("inf")) -> None:
        """From now on, this much CPU time and this many compiler calls."""
        self._last_second, self._last_call = self._clock() + seconds, self.calls + calls

    def _clock(self) -> float:
        return time.process_time() + self.target.host.cpu_seconds + self.target.host.blocked_seconds

    def accepts(self, case: Case, failure: Judgement) -> bool:
        """A further condition on a case that shows the failure."""
        return True

    def shows(self, case: Case, *, fresh: bool = False) -> bool:
        """Raises `Spent`."""
        judgement = self._judge(case, fresh)
        if judgement is None or not recurrence(self.failure, judgement) or not self.accepts(case, judgement):
            return False
        self.failure = judgement
        return True

    def recurs(self, case: Case) -> bool | None:
        """Whether it fails in the same way, whatever `accepts` says; None without a verdict. Raises `Spent`."""
        judgement = self._judge(case, False)
        return None if judgement is None else recurrence(self.failure, judgement)

    def _judge(self, case: Case, fresh: bool) -> Judgement | None:
        """That of the first attempt which shows the failure, or else of the last."""
        if not is_valid(case.program):
            return None
        for _ in range(self.attempts):
            if self.calls >= self._last_call or self._clock() > self._last_second:
                raise Spent
            try:
                if fresh or self.always_fresh or self.history:
                    judgement = judge_afresh(self.examiner, case, self.history)
                else:
                    judgement = self.examiner.judge(case)
            except Declined:
                return None
            self.calls += 1
            if recurrence(self.failure, judgement):
                break
            if self.failure.kind is Kind.PRECISION and judgement.kind in (Kind.MISCOMPILE, Kind.GLOBAL_PHASE):
                self.graver = case, judgement
        return judgement
