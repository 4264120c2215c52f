"""Plans fuzzing jobs, so that targets share the CPU evenly, and activities by their weights."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Mapping

from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.campaign.methods import method_of
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.pools.packing import Paces
from qfuzz.campaign.yields import GENERATOR_PRIOR, SUBJECT_PRIOR, by_yield, credit
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.program.form import Program
from qfuzz.store import facts
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.tally import Tally, Version
from qfuzz.targets.compiler import CONSTRUCTION, Subject
from qfuzz.targets.quality.claims import TIMING_PREFIX
from qfuzz.targets.registry import CONVERTERS
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.worker.activities import activities
from qfuzz.worker.jobs import Description, Examine, Fuzz
from qfuzz.worker.messages import Fuzzed, JobResult, Pace

JOB_SECONDS = 1.0
MOST_JOBS_A_SECOND = 15  # on a large cluster jobs grow longer, so that the coordinator keeps up
SEEDS_PER_JOB = 24


def _is_chosen(subject: Subject, passes: tuple[str, ...]) -> bool:
    return subject.name in passes or subject.category in passes if passes else subject.category != "addon"


def choose_subjects(
    passes: tuple[str, ...], found: Mapping[TargetRequest, Description], categories: tuple[str, ...] = ()
) -> dict[TargetRequest, dict[str, float]]:
    """Each target's chosen subjects with their shares. `passes` holds names of subjects, or of their categories.

    Without any, a method's `categories` count, as far as the targets have them.
    """
    subjects = [subject for description in found.values() for subject in description.subjects]
    known = {subject.name for subject in subjects} | {subject.category for subject in subjects}
    passes = passes or tuple(name for name in categories if name in known)
    for name in passes:
        if name not in known:
            for description in found.values():
                if name in description.skipped:
                    raise UsageError(f"{name} is not fuzzed: {description.skipped[name]}")
            raise unknown_name("pass", name, known, "`qfuzz list passes` shows them")
    chosen = {
        request: {s.name: s.share for s in description.subjects if _is_chosen(s, passes)}
        for request, description in found.items()
    }
    builders = {request for request, one in found.items() if not passes and one.compiler not in CONVERTERS}
    return {
        request: {CONSTRUCTION: 0.0, **shares} if request in builders else shares
        for request, shares in chosen.items()
        if shares
    }


class Schedule:
    def __init__(
        self,
        store: Store,
        options: RunOptions,
        found: Mapping[TargetRequest, Description],
        shares: Mapping[str, float],
        tally: Tally,
        index: FindingIndex,
        seeds: Seeds,
    ) -> None:
        self.store, self.options, self.shares = store, options, shares
        self.tally, self.index, self.knowledge, self.seeds = tally, index, index.knowledge, seeds
        self.subjects = choose_subjects(options.passes, found, method_of(options).categories)
        if options.deterministic and not options.passes:  # these judge by the clock
            self.subjects = {
                request: {name: share for name, share in chosen.items() if not name.startswith(TIMING_PREFIX)}
                for request, chosen in self.subjects.items()
            }
        self.versions = {request: Version(found[request].compiler, found[request].version) for request in self.subjects}
        self.programs_left = options.programs
        self._stored_cursors = facts.cursors(facts.SEED.load(store))
        self._cursors = self._stored_cursors.load(store)
        # Of this run. A job is charged its expected time when it starts, and its real time when it ends.
        self._spent: defaultdict[tuple[TargetRequest, str], float] = defaultdict(float)
        self._expected: dict[tuple[TargetRequest, str, int], float] = {}  # by the job's first number
        self._latest_paces: dict[TargetRequest, Paces] = {}  # until a result has counts for that target
        self._cost: dict[tuple[TargetRequest, str], tuple[float, int]] = {}

    def next_job(self, workers: int) -> Fuzz | None:
        if self.programs_left == 0 or not self.shares:
            return None
        request = min(self.subjects, key=lambda request: sum(self._spent[request, name] for name in self.shares))
        shares = self._steered(request, self.shares, of_subjects=False)
        length = max(JOB_SECONDS, 0 if self.options.deterministic else workers / MOST_JOBS_A_SECOND)
        activity = min(shares, key=lambda name: (self._spent[request, name] + length / 2) / shares[name])
        self._spent[request, activity] += length
        count = self._size(request, activity, length)
        stream = f"{' '.join(self.versions[request])} {activity}"
        start = self._cursors.get(stream, 0)
        self._cursors[stream] = start + count
        self._expected[request, activity, start] = length
        seeds = self.seeds.sample(random.Random(f"{stream} {start}"), SEEDS_PER_JOB)
        return Fuzz(request, activity, range(start, start + count), self._paces(), self.knowledge, seeds)

    def _size(self, request: TargetRequest, activity: str, length: float) -> int:
        seconds, programs = self._cost.get((request, activity), (0.0, 0))
        # On a large cluster every worker gets a first job before any cost is known, and these must not all end at once.
        count = round(activities()[activity].first_job * max(1, length / 4))
        if not (self._cost or self.options.deterministic) and length == JOB_SECONDS:
            count = 1  # the first checks are shown when a job ends, and a new machine compiles kernels on the way
        elif seconds:
            count = min(3 * programs, max(1, round(length * programs / seconds)))
        if self.programs_left is not None:
            count = min(count, max(1, self.programs_left // len(self.subjects)))
            self.programs_left -= count
        return count

    def jobs_for(self, source: str, origin: str, program: Program, repeats: int = 0) -> list[Fuzz]:
        """A job on each target for a program from outside."""
        given = ((origin, program),)
        return [
            Fuzz(request, source, range(0), self._paces(), self.knowledge, (), given, repeats)
            for request in self.subjects
        ]

    def jobs_for_case(self, source: str, origin: str, compiler: str, case: Case) -> list[Fuzz]:
        return [
            Examine(request, source, range(0), self._paces(), self.knowledge, repeats=1, cases=((origin, case),))
            for request, version in self.versions.items()
            if version.compiler == compiler and not request.own_passes
        ]

    def _paces(self) -> dict[TargetRequest, Paces]:
        for request in self.subjects.keys() - self._latest_paces.keys():
            rows = self.tally.of[self.versions[request]].subject
            self._latest_paces[request] = Paces(
                (name, Pace(share, rows[name].attempts, rows[name].charged, rows[name].forgiven))
                for name, share in self._steered(request, self.subjects[request], of_subjects=True).items()
            )
        return {request: self._latest_paces[request] for request in self.subjects}

    def _steered(
        self, request: TargetRequest, shares: Mapping[str, float], *, of_subjects: bool
    ) -> Mapping[str, float]:
        if not self.options.is_guided:
            return shares
        version = self.versions[request]
        subjects, generators = credit(one for one in self.index.findings.values() if one.compiler == version.compiler)
        counts = self.tally.of[version]
        if of_subjects:
            return by_yield(shares, subjects, {name: counts.subject[name].seconds for name in shares}, SUBJECT_PRIOR)
        return by_yield(shares, generators, {name: counts.generator[name].seconds for name in shares}, GENERATOR_PRIOR)

    def account(self, job: Fuzz, result: JobResult[Fuzzed]) -> None:
        self._stored_cursors.save(self.store, self._cursors)
        for request in [request for request, version in self.versions.items() if version in result.tally.of]:
            self._latest_paces.pop(request, None)
        if result.lost and self.programs_left is not None:
            self.programs_left += len(job.numbers)
        expected = self._expected.pop((job.request, job.activity, job.numbers.start), 0.0) if job.numbers else 0.0
        if job.numbers and not self.options.deterministic:
            self._spent[job.request, job.activity] += result.seconds - expected
            seconds, programs = self._cost.get((job.request, job.activity), (0.0, 0))
            if result.value and result.value.programs:
                self._cost[job.request, job.activity] = seconds + result.seconds, programs + result.value.programs
