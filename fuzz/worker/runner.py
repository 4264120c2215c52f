"""One fuzzing job in a worker: compiles each program under many settings, and writes down what happened."""

from __future__ import annotations

import contextlib
import random
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from qfuzz.crashes.bucket import short_hash
from qfuzz.crashes.finding import Change
from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE, may_hang, untriaged
from qfuzz.oracles.crash import scrub
from qfuzz.oracles.examine import Examination, Examiner, Result
from qfuzz.oracles.narrowing import CRASH, FALSE_ALARM, NarrowedExamination, oracle_of
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops
from qfuzz.store.corpus import LEAD
from qfuzz.store.credit import credit_name
from qfuzz.store.errors import InternalErrorRecord
from qfuzz.store.origins import GENERATOR, ORACLE, Strand, generator_of, strands_of
from qfuzz.store.tally import Counts, Version, counted_as
from qfuzz.targets.compiler import CONSTRUCTION, Compiler, Declined, Recipe
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings
from qfuzz.targets.steps.signatures import without_repetition
from qfuzz.targets.target import Target
from qfuzz.worker.guide import LEAST_APPEAL
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.messages import Fuzzed, FuzzJob, JobResult, JobSettings, Sighting
from qfuzz.worker.pacing import Pacer, heft
from qfuzz.worker.probing import Prober
from qfuzz.worker.session import WorkerSession
from qfuzz.worker.sorting import change_at_a_glance

BATCH = 40
LAST_BATCH, LAST_SECONDS = 4, 6.0  # a batch cannot be cut short, so those near the end of a run are small
USUAL_TRIAGE_SECONDS = 1.5
KNOWN_HANG_SHARE = 0.15  # of the usual limit, for steps with a confirmed hang, which would otherwise eat their time
COSTLY = 0.008  # CPU seconds of a check, from which on it pays to choose among several draws of its settings
DRAWS = 3
MOST_TRACED = 2  # failures of one group in one job whose ancestors are tried, to learn what they need
HANG_OF_AN_ANCESTOR = 0.3  # CPU seconds
MOST_KEPT = 2  # programs of one job for the corpus
OWN_FAULTS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    MemoryError,
    RecursionError,
    TypeError,
    ValueError,
)
SMALL_EXAMPLE = 15  # operations. Not the smallest, which would nearly always be the loudest bug of its group.
Batch = Sequence[tuple[str, Settings, Recipe]]  # each with its subject


class FuzzJobRunner:
    """Activities work through this. `request` defaults to the job's own target, and may be any target of the run."""

    def __init__(self, session: WorkerSession, job: FuzzJob, settings: JobSettings, result: JobResult[Fuzzed]) -> None:
        self.session, self.job, self.settings, self.result = session, job, settings, result
        self.fuzzed = result.value = result.value or Fuzzed()
        self.target = session.target(job.request)
        self.rng = random.Random(f"{settings.seed} {self.target.compiler.name} {job.activity} {job.numbers.start}")
        self._counts: dict[TargetRequest, Counts] = {}
        self._pacers: dict[TargetRequest, Pacer] = {}
        self._probers: dict[TargetRequest, Prober] = {}
        self._hanging = set(job.knowledge.hanging)
        self._is_guided = settings.guided and not job.repeats
        self._lineage: Lineage | None = None
        self._last_judged: dict[str, Program] = {}  # by oracle
        self._meetings: Counter[tuple[TargetRequest, str, frozenset[Feature]]] = Counter()

    def __enter__(self) -> FuzzJobRunner:
        self.session.recycle(always=self.settings.deterministic)
        self._start = self.session.clock()
        return self

    def __exit__(self, *exception: object) -> None:
        self.counts().generator[self.job.activity].seconds += self.session.clock() - self._start
        for (request, subject, features), count in self._meetings.items():
            counts = self.counts(request)
            for feature in features:
                counts.meeting[f"{subject}|{feature}"] += count

    def counts(self, request: TargetRequest | None = None) -> Counts:
        if (counts := self._counts.get(request := request or self.job.request)) is None:
            target = self.session.target(request)
            counts = self._counts[request] = self.result.tally.of[Version(target.compiler.name, target.version)]
        return counts

    def _pacer(self, request: TargetRequest) -> Pacer:
        if request not in self._pacers:
            per_program = self.session.target(request).compiler.seconds_per_program
            self._pacers[request] = Pacer(self.job.paces[request], not self.settings.deterministic, per_program)
        return self._pacers[request]

    def _prober(self, request: TargetRequest) -> Prober:
        if request not in self._probers:
            self._probers[request] = Prober(self.session, request, self.settings, self._start)
        return self._probers[request]

    def mind_cpu(self) -> None:
        """A job that generates its programs also leaves time to triage the failures that nothing explains yet."""
        owed = sum(one.finding is None and one.example is not None for one in self.fuzzed.sightings.values())
        reserve = USUAL_TRIAGE_SECONDS * owed * bool(self.job.numbers)
        if self.session.clock() - self._start + reserve > self.settings.cpu_left:
            raise TimeoutError

    @contextlib.contextmanager
    def one_program(self) -> Iterator[None]:
        # A pass that may hang is best settled before more time goes into it.
        is_suspect = self._hanging != self.job.knowledge.hanging and not self.settings.deterministic
        if is_suspect or time.monotonic() > self.session.deadline:
            raise TimeoutError
        self.mind_cpu()
        self.fuzzed.programs += 1
        self.counts().generator[self.job.activity].programs += 1
        try:
            yield
        except OWN_FAULTS:
            self.note_error(traceback.format_exc(limit=-4))  # a fault of qfuzz's own costs one program, and is shown

    @contextlib.contextmanager
    def following(self, lineage: Lineage) -> Iterator[None]:
        """Failures within are credited to the plainest ancestor that has them too.

        A program that an activity has only borrowed is paid for by the generator that gets the credit for it.
        """
        self._lineage, start, rows = lineage, self.session.clock(), self.counts().generator
        try:
            yield
        finally:
            self._lineage = None
            if (lender := self._generator(lineage.origin)) != self.job.activity:
                rows[lender].lent += 1
                rows[lender].seconds += (spent := self.session.clock() - start)
                rows[self.job.activity].seconds -= spent

    def _generator(self, origin: str) -> str:
        return generator_of(origin) if self.job.numbers else self.job.activity

    def examiner(self, request: TargetRequest | None = None) -> Examiner:
        return Examiner(self.session.target(request or self.job.request), self.settings.timeout * FIRST_LIMIT_SHARE)

    def examination_of(self, program: Program, request: TargetRequest | None = None) -> Examination:
        """With the run's oracles. Raises `Declined`."""
        if (oracles := self.settings.scope.oracles).is_narrowed:
            return NarrowedExamination(self.examiner(request), program, oracles, self.rng.getrandbits(64))
        return self.examiner(request).open(program)

    def open(self, program: Program, origin: str, request: TargetRequest | None = None) -> Examination | None:
        """Builds the program, which is a check in itself. None where it is declined, or was built wrongly."""
        request = request or self.job.request
        try:
            examination = self.examination_of(program, request)
        except Declined as reason:
            self.counts(request).generator[self.job.activity].declined += 1
            if self.job.repeats:
                self.counts(request).declined[f"{origin}: {reason}"] += 1
            return None
        self.counts(request).subject[CONSTRUCTION].compiler_seconds += examination.built.seconds
        judgement = examination.construction
        # A run narrowed to some passes does not answer for how the SDK builds circuits.
        if CONSTRUCTION in self.job.paces[request] or judgement.verdict is Verdict.ERROR:
            self.record(CONSTRUCTION, Case(program, Settings()), judgement, origin, request)
        return examination if examination.is_usable else None

    def examine(
        self, program: Program, origin: str, request: TargetRequest | None = None
    ) -> list[tuple[str, Settings, Judgement]]:
        """Compiles the program under a fair draw of settings. Returns each check's subject, settings and judgement."""
        request = request or self.job.request
        draws: Iterable[tuple[str, Settings, Recipe]] = self._draw(self.session.target(request), program, request)
        # Most programs are of no use to a run of a few choosy subjects, and building one costs more than drawing.
        if self.job.numbers and CONSTRUCTION not in self.job.paces[request] and not (draws := list(draws)):
            return []
        examination = self.open(program, origin, request)
        if examination is None:
            return []
        by_limit = defaultdict(list)
        for drawn in draws:
            by_limit[self._limit_for(examination, drawn[1])].append(drawn)
        checks, full_limit = [], examination.limit
        size = BATCH if self.settings.cpu_left > LAST_SECONDS else LAST_BATCH
        for limit, group in by_limit.items():
            examination.limit = limit
            for start in range(0, len(group), size):
                self.mind_cpu()
                batch = group[start : start + size]
                results = zip(batch, self.run(examination, batch, origin, request), strict=True)
                checks += [(name, settings, one.judgement) for (name, settings, _), one in results if one.judgement]
        examination.limit = full_limit
        return checks

    def _limit_for(self, examination: Examination, settings: Settings) -> float:
        hangs = any(step.name in self._hanging for step in settings.steps)
        limit = examination.limit * (KNOWN_HANG_SHARE if hangs else 1)
        return min(limit, examination.target.compiler.patience(examination.program, settings) or limit)

    def _draw(self, target: Target, program: Program, request: TargetRequest) -> Iterator[tuple[str, Settings, Recipe]]:
        compiler, pacer, guide = target.compiler, self._pacer(request), self.session.guides[request]
        rows, seen = self.counts(request).subject, set[str]()
        laws = (name for name, subject in compiler.subjects.items() if subject.category == "law")
        exhausted = {CONSTRUCTION, *(laws if self.job.repeats else ())}  # a law says nothing about a given program
        for subject in pacer.choose(self.rng, self.job.repeats):
            if subject in exhausted:
                continue
            is_choosy = self._is_guided and not pacer.has_time_to_spare(subject)
            luck, is_format = self.rng.random() if is_choosy else 0, compiler.subjects[subject].category == "format"
            if luck <= LEAST_APPEAL or luck <= guide.appeal(subject, program, is_format):
                try:
                    settings = self._draw_settings(compiler, subject, program, request)
                    recipe = compiler.recipe(program, settings)
                except Declined:
                    pass
                else:
                    if recipe.source not in seen:
                        seen.add(recipe.source)
                        yield subject, settings, recipe
                        continue
            pacer.charge(subject, rows[subject])
            if not self.job.repeats:  # drawing again would mostly end the same way, and costs as much as a cheap pass
                exhausted.add(subject)

    def draw(self, compiler: Compiler, subject: str, program: Program, rng: random.Random) -> Settings:
        """A deterministic run does not ask whether a compiler repeats itself, since the answer comes by chance."""
        settings = compiler.draw(subject, program, rng)
        return without_repetition(settings) if self.settings.deterministic else settings

    def _draw_settings(self, compiler: Compiler, subject: str, program: Program, request: TargetRequest) -> Settings:
        draws = [self.draw(compiler, subject, program, self.rng)]
        if not self._is_guided or self._pacer(request).mean(subject) < COSTLY:
            return draws[0]
        with contextlib.suppress(Declined):
            while len(draws) < DRAWS:
                draws.append(compiler.draw(subject, program, self.rng))
        return self.session.guides[request].freshest(draws)

    def heft_of(self, program: Program) -> float:
        """A subject is charged its time on this program divided by this."""
        return heft(program)

    def results(self, examination: Examination, batch: Batch, request: TargetRequest) -> Iterator[tuple[Result, float]]:
        """Each with its CPU time. The crash oracle is charged the calls, and any other its judging."""
        counts, replies = self.counts(request), examination.run([(settings, recipe) for _, settings, recipe in batch])
        for subject, _, recipe in batch:
            before = time.process_time()
            result = next(replies)
            judging = time.process_time() - before
            counts.subject[subject].compiler_seconds += result.reply.seconds
            for oracle, judgement in self.settings.scope.oracles.verdicts(result, recipe.claim):
                row = counts.oracle[oracle]
                row[counted_as(judgement)] += 1
                row.seconds += result.reply.cost if oracle == CRASH else judging
                row.dismissed += judgement.symptom == FALSE_ALARM
                row.programs += self._last_judged.get(oracle) is not examination.program
                self._last_judged[oracle] = examination.program
            yield result, result.reply.cost + judging

    def run(self, examination: Examination, batch: Batch, origin: str, request: TargetRequest) -> list[Result]:
        """Checks the program under these settings, and records each check."""
        counts, program, features = self.counts(request), examination.program, features_of(examination.program)
        pacer, weight, results = self._pacer(request), self.heft_of(program), []
        for (subject, settings, _), (result, spent) in zip(
            batch, self.results(examination, batch, request), strict=True
        ):
            results.append(result)
            judgement = result.judgement
            hung = judgement is not None and judgement.kind is Kind.HANG
            pacer.charge(subject, counts.subject[subject], spent, weight, hung=hung)
            if judgement is not None:
                counts.subject[subject].changed += result.changed
                self._meetings[request, subject, features] += 1
                self.record(subject, Case(program, settings), judgement, origin, request)
                if self._is_guided:
                    self._learn(subject, program, result, origin, request)
        return results

    def _learn(self, subject: str, program: Program, result: Result, origin: str, request: TargetRequest) -> None:
        barren = result.judgement is None or result.judgement.verdict is not Verdict.PASS
        is_news = self.session.guides[request].learn(subject, program, changed=result.changed, barren=barren)
        if is_news and len(self.fuzzed.keep) < MOST_KEPT and count_ops(program) <= SMALL_EXAMPLE:
            self.fuzzed.keep.append((f"{LEAD} for {subject}: {origin}", program))

    def record(
        self, subject: str, case: Case, judgement: Judgement, origin: str, request: TargetRequest | None = None
    ) -> None:
        """Counts one check, and keeps it if it failed."""
        request = request or self.job.request
        if judgement.kind is Kind.HANG and not may_hang(case.program):
            judgement = Judgement(Verdict.UNDECIDED, message="too slow on a program of this size")
        verdict, counts, history = counted_as(judgement), self.counts(request), self.session.history(request)
        counts.subject[subject][verdict] += 1
        counts.generator[self._generator(origin)][verdict] += 1
        if self.job.repeats and (subject != CONSTRUCTION or verdict != Verdict.PASS):
            counts.file[origin][verdict] += 1
        if judgement.verdict is Verdict.FAIL:
            self._sight(subject, case, judgement, origin, request)
        elif judgement.verdict is Verdict.ERROR:
            self._keep_error(judgement.message, case, request)
        elif judgement.verdict is not Verdict.PASS:
            whose = f"{origin}: " if self.job.repeats else ""  # users want to know which of their files it was
            reasons = counts.refused if judgement.verdict is Verdict.REFUSED else counts.undecided
            reasons[whose + scrub(judgement.message)[:80]] += 1
        history.append(case)

    def note_error(self, message: str, case: Case | None = None) -> None:
        """A fault of qfuzz's own, outside any one check."""
        self.counts().subject[""]["error"] += 1
        self._keep_error(message, case, self.job.request)

    def _keep_error(self, message: str, case: Case | None, request: TargetRequest) -> None:
        fresh = InternalErrorRecord(request.text, message, case, hits=0)
        self.result.internal_errors.setdefault(message[-200:], fresh).hits += 1

    def _sight(self, subject: str, case: Case, failure: Judgement, origin: str, request: TargetRequest) -> None:
        target = self.session.target(request)
        if failure.kind is Kind.HANG:
            failure = replace(failure, component=target.compiler.hang_suspect(case.settings) or failure.component)
            self._hanging.update(step.name for step in case.settings.steps[-1:])
        change = change_at_a_glance(self.session, self.settings, request, case, failure)
        if request in self.settings.old and change is not Change.FIXED:
            return  # the new version fails too, and is reported for it
        prober, whole = self._prober(request), case
        # Another build is better evidence than a trigger.
        grouped = prober.group(case, failure, self.job.knowledge, tests=change in (None, Change.UNSORTED))
        group, family, case, finding, _ = grouped
        if change is not None and self.job.knowledge.changes.get(finding or "") is not change:
            group, finding = short_hash(group, change), None  # an old bug must not hide a new one that looks like it
        sighting = self.fuzzed.sightings.setdefault(group, Sighting(request, group, family, finding, change=change))
        sighting.hits += 1
        held = None if sighting.example is None else count_ops(sighting.example.case.program)
        is_better = held is None or held > max(SMALL_EXAMPLE, count_ops(case.program))
        is_kept, needed = is_better and group not in self.job.knowledge.quiet, origin
        if is_kept or sighting.hits <= MOST_TRACED:
            needed = self._credit(group, whole, failure, origin, request)
        if is_kept:
            names = {step.name for step in case.settings.steps}
            related = [
                earlier
                for earlier in self.session.history(request)
                if earlier.program is case.program or names.intersection(step.name for step in earlier.settings.steps)
            ]
            sighting.example = untriaged(target, case, failure, related[-40:], needed)
        if self.job.numbers and request not in self.settings.old:  # not the user's own programs
            for hidden, judgement in prober.behind(grouped, failure):
                self.record(subject, hidden, judgement, origin, request)

    def _credit(self, group: str, case: Case, failure: Judgement, origin: str, request: TargetRequest) -> str:
        """Credits the strands that the failure needs, and gives its origin without the others."""
        examiner = self.examiner(request)
        if failure.kind is Kind.HANG:
            examiner.limit = min(examiner.limit, HANG_OF_AN_ANCESTOR)

        def still_fails(plainer: Case) -> bool:
            with contextlib.suppress(Declined):
                if not examiner.judge(plainer).same_failure(failure):
                    self.session.history(request).append(plainer)
                    return False
                return True
            return False

        origin = self._lineage.needed_by(case, still_fails).origin if self._lineage else origin
        strands = strands_of(origin) if self.job.numbers or self.settings.scope.transforms else set()
        if not self.job.numbers:
            strands = {strand for strand in strands if strand.kind != GENERATOR} | {
                Strand(GENERATOR, self.job.activity)
            }
        for strand in (*strands, Strand(ORACLE, oracle_of(failure, self.settings.scope.oracles))):
            self.counts(request).found[credit_name(group, strand)] += 1
        return origin
