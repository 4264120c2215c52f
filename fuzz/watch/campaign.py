"""Files what was watched in a campaign: the counts, the failures, and what could not be judged."""

from __future__ import annotations

import contextlib
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from qfuzz.campaign.coordinator import Campaign, Descriptions
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.events import Event, Found, Progress, Ready, Started
from qfuzz.campaign.gaps import shortfall
from qfuzz.campaign.loop import Loop
from qfuzz.campaign.options import DEFAULT_TIMEOUT, RunOptions
from qfuzz.campaign.references import NO_REFERENCE
from qfuzz.campaign.schedule import Schedule
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.text import one_line, plural
from qfuzz.oracles.verdict import Verdict
from qfuzz.store import facts, findings
from qfuzz.store.errors import InternalErrorRecord, save_error
from qfuzz.store.records import find_record
from qfuzz.store.tally import Row, Tally, Version, counted_as
from qfuzz.targets.own.promise import parse_promise
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.watching.calls import PassCall
from qfuzz.watch.failures import Repeated, Repeater, recorded_finding, recorded_id
from qfuzz.watch.judging import ON_PURPOSE, Judge, Judged
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import Fuzzed, JobResult, JobSettings
from qfuzz.worker.session import WorkerSession

NAME = "watch"
MOST_REASONS_SHOWN = 10


@dataclass(frozen=True)
class HandIn(Fuzz):
    """Gives failures to the campaign, which groups and triages them as it does its own."""

    failures: tuple[Repeated, ...] = ()

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> None:
        with self.make_runner(session, settings, result) as runner:
            for failure in self.failures:
                runner.record(failure.case.settings.steps[-1].name, failure.case, failure.judgement, failure.origin)


class WatchCampaign(Campaign):
    """Call `judge`, then `run`. A compiler's host is started only if one of its passes has failed."""

    def __init__(self, options: RunOptions, listener: Callable[[Event], None], words: str) -> None:
        parse_promise(words)

        def tell(event: Event) -> None:
            # Nothing is drawn, and the only work that is left is triage.
            if not isinstance(event, Started | Ready | Progress) or (isinstance(event, Progress) and event.waiting):
                listener(event)

        super().__init__(replace(options, jobs=1), tell, generate=False, started=time.monotonic())
        self._words, self._timeout = words, options.timeout or DEFAULT_TIMEOUT
        self._tally, self._gaps = Tally(), list[str]()
        self._repeated: defaultdict[TargetRequest, list[Repeated]] = defaultdict(list)
        self._recorded: dict[str, Finding] = {}
        self._hits: Counter[str] = Counter()
        self._errors: list[InternalErrorRecord] = []
        self._not_judged: Counter[tuple[str, str, str]] = Counter()  # by compiler, pass and reason
        self._verdicts = defaultdict[str, Row](Row)  # of the calls that changed a circuit, by compiler and by own pass
        self._sources: set[str] = set()  # the scripts and tests that called a pass
        self._in_doubt: set[str] = set()  # the passes with a call that did not pass
        self._first: dict[str, str] | None = None
        self._script_status: int | None = None

    def judge(self, calls: Iterable[PassCall], script_status: int | None) -> None:
        self._script_status, judge = script_status, Judge(self._words)
        if script_status:
            ending = f"exit status {script_status}" if script_status > 0 else f"signal {-script_status}"
            self._gaps.append(f"the script ended with {ending}")
        with contextlib.ExitStack() as stack:
            repeater = Repeater(stack, self.options.out, self._words, self._timeout)
            try:
                for call in calls:
                    self._take(call, judge(call), repeater)
            except KeyboardInterrupt:
                self._gaps.append("the run was stopped before every call was judged")
        self._requests = list(self._repeated)
        if any(request.own_passes for request in self._requests):  # they would fail on any other build too
            self.options = replace(self.options, references=(NO_REFERENCE,))

    def _take(self, call: PassCall, judged: Judged, repeater: Repeater) -> None:
        judgement, counts = judged.judgement, self._tally.of[Version(call.compiler, call.version)]
        is_open = judgement.verdict is Verdict.UNDECIDED and not judged.may_differ and bool(call.passes[0].file)
        repeated = repeater.repeat(call, judged) if is_open else None
        judgement = repeated.judgement if repeated else judgement
        verdict = counted_as(judgement)
        counts.generator[NAME].programs += 1
        self._sources.add(_source_of(call.origin))
        if (call.output or call.unread) and judgement.message != ON_PURPOSE:
            for whose in (call.compiler, *[call.name] * bool(call.passes[0].file)):
                self._verdicts[whose][verdict] += 1
        if judgement.verdict is not Verdict.PASS:
            self._in_doubt.add(call.name)
        if judgement.verdict is Verdict.FAIL:
            self._first = self._first or {"pass": call.name, "target": call.compiler, "origin": call.origin}
            identity = recorded_id(call, judgement)
            if repeated or (identity not in self._recorded and (repeated := repeater.repeat(call, judged))):
                self._repeated[repeated.request].append(repeated)
                return  # the worker that takes it counts it
            if identity not in self._recorded:
                self._recorded[identity] = recorded_finding(call, judged, self._timeout)
            self._hits[identity] += 1
        elif judgement.verdict is Verdict.ERROR:
            self._errors.append(InternalErrorRecord(call.compiler, judgement.message, None))
            self._gaps.append(f"qfuzz failed as it judged {call.name}")
        elif judgement.verdict is not Verdict.PASS:
            reason = re.sub(r"\b\d[\d.,e+-]*\b", "N", one_line(judgement.message, 160))
            (counts.refused if call.raised else counts.undecided)[f"{call.name}: {reason}"] += 1
            self._not_judged[call.compiler, call.name, reason] += 1
        counts.subject[call.name][verdict] += 1
        counts.subject[call.name].changed += call.output is not None
        counts.generator[NAME][verdict] += 1

    def make_loop(self, dispatcher: Dispatcher, schedule: Schedule, found: Descriptions) -> Loop:
        loop = super().make_loop(dispatcher, schedule, found)
        dispatcher.count(self._tally)
        loop.gaps += self._gaps
        loop.gaps += [f"{who} {gap}" for who, row in self._verdicts.items() if (gap := shortfall(row, self._policy))]
        with dispatcher.store.transaction():
            facts.remember_feed(dispatcher.store, NAME, self._status())
            for error in self._errors:
                save_error(dispatcher.store, error)
            self._note_fixes(loop)
        for finding in self._recorded.values():
            self._file(finding, loop)
        for request, failures in self._repeated.items():
            loop.queue.append(HandIn(request, NAME, range(0), {}, schedule.knowledge, failures=tuple(failures)))
        return loop

    def _file(self, finding: Finding, loop: Loop) -> None:
        if finding.outcome is not Outcome.CONFIRMED:
            message = f"a {finding.kind} in {finding.component} that its script does not confirm: {finding.note[-300:]}"
            save_error(loop.store, InternalErrorRecord(finding.compiler, message, finding.case, script=finding.script))
            loop.gaps.append(
                f"a {finding.kind} in {finding.component} is neither confirmed by its script nor explained"
            )
            return
        with loop.store.transaction():
            is_new = loop.index.file(finding, TargetRequest(finding.compiler), loop.dispatcher.tally.cpu_seconds)
            findings.add_hits(loop.store, finding.id, self._hits[finding.id])
        if is_new:
            record = find_record(loop.store, finding.id)
            self.listener(Found(record, record.fails_job(self._policy)))

    def _note_fixes(self, loop: Loop) -> None:
        """No new version of the compiler announces that a user has mended a script, so this run has to tell."""
        for finding in list(loop.index.findings.values()) if not self._gaps else ():
            is_users = bool(finding.case.recorded) or ":" in finding.component
            is_gone = _source_of(finding.origin) in self._sources and finding.component not in self._in_doubt
            if is_users and is_gone and finding.id not in loop.index.fixed:
                loop.index.mark_fixed(finding.id, finding.version)
                loop.now_fixed.append(finding.id)

    def _status(self) -> facts.FeedStatus:
        reasons = self._not_judged.most_common()
        lines = [f"watched {plural(self._tally.programs, 'call')} of passes; {self._not_judged.total():,} not judged"]
        lines += [f"  {count:,} of {name}: {reason}" for (_, name, reason), count in reasons[:MOST_REASONS_SHOWN]]
        lines += ["  and others, which --json lists"] * (len(reasons) > MOST_REASONS_SHOWN)
        if self._first:
            lines.append(one_line("the first pass to break its contract is {pass}, at {origin}".format(**self._first)))
        details = {
            "calls": self._tally.programs,
            "script_status": self._script_status,
            "first_failure": self._first,
            "not_judged": [
                {"target": target, "pass": name, "reason": reason, "calls": count}
                for (target, name, reason), count in reasons
            ],
        }
        return facts.FeedStatus("\n".join(lines), details)


def _source_of(origin: str) -> str:
    """The test, or the script without its line."""
    return re.sub(r":\d+$", "", origin)
