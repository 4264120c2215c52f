"""Runs a job's failures again without the triggers of known bugs, within a small share of its time.

That shows whether a failure really is the bug that it looks like, and whether a quiet bug is behind a loud one.
"""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterator

from qfuzz.crashes.reduce.trial import recurrence
from qfuzz.crashes.reproducer.prove import FIRST_LIMIT_SHARE
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.worker.grouping import Grouped, Knowledge, group_of
from qfuzz.worker.messages import JobSettings
from qfuzz.worker.session import WorkerSession

SHARE, HEAD_START = 0.08, 0.25  # of the job's CPU time, which counts as these seconds longer than it has been
LOUD = 3  # hits in one job. From then on a bug gets only half of the share, so that rarer ones have their turn.
LIMIT = 0.3  # CPU seconds; a case that takes longer says nothing


class Prober:
    def __init__(self, session: WorkerSession, request: TargetRequest, settings: JobSettings, start: float) -> None:
        self._session, self._request, self._is_timed = session, request, not settings.deterministic
        limit = settings.timeout * FIRST_LIMIT_SHARE
        self._examiner = Examiner(session.target(request), min(limit, LIMIT) if self._is_timed else limit)
        self._start, self._spent = start, 0.0
        self._hits: Counter[str] = Counter()
        self._is_behind = False

    def group(self, case: Case, failure: Judgement, knowledge: Knowledge, tests: bool) -> Grouped:
        """With `tests`, and while there is time, a known bug is taken only if the failure stops without its trigger."""
        grouped = group_of(self._examiner.target, case, failure, knowledge)
        self._hits[grouped.group] += 1
        if tests and grouped.trigger and self._has_time(grouped):
            return group_of(self._examiner.target, case, failure, knowledge, functools.partial(self._recurs, failure))
        return grouped

    def behind(self, grouped: Grouped, failure: Judgement) -> Iterator[tuple[Case, Judgement]]:
        """The check of a loud bug's case without its trigger. What fails in that check is not followed further."""
        trigger, case = grouped.trigger, grouped.case
        if not trigger or self._is_behind or self._hits[grouped.group] < LOUD or not self._has_time(grouped):
            return
        removals = list(trigger.removed(case)) if trigger.present(case) else []
        if removals and (judgement := self._judge(removal := removals[self._hits[grouped.group] % len(removals)])):
            self._is_behind = True
            try:
                yield removal, judgement
            finally:
                self._is_behind = False

    def _has_time(self, grouped: Grouped) -> bool:
        share = SHARE if self._hits[grouped.group] <= LOUD else SHARE / 2
        return not self._is_timed or self._spent < share * (self._session.clock() - self._start + HEAD_START)

    def _recurs(self, failure: Judgement, case: Case) -> bool | None:
        judgement = self._judge(case)
        self._session.history(self._request).append(case)
        return None if judgement is None else recurrence(failure, judgement)

    def _judge(self, case: Case) -> Judgement | None:
        before = self._session.clock()
        try:
            judgement = self._examiner.judge(case)
        except Declined:
            return None
        finally:
            self._spent += self._session.clock() - before
        return None if judgement.kind is Kind.HANG or judgement.verdict is Verdict.ERROR else judgement
