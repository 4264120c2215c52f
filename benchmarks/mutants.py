"""Mutates Qiskit's transpiler passes and Cirq's transformers at random, and counts the mutants that qfuzz catches.

python benchmarks/mutants.py FOLDER [--mutants 200] [--seed 1] [--survey SECONDS] [--each SECONDS] [--target NAME]

Each compiler is fuzzed once as it is, which shows the cases that run each mutant's statement. No other case can tell
the mutant from the original, so only those are replayed on it. FOLDER keeps each result as it comes.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import pickle
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from copies import INSTALLED
from mutating import Mutant, mutants_in

from qfuzz.oracles.examine import Examination, Examiner, Result
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.store.tally import Tally
from qfuzz.targets.client import Reply
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.host.reach.probes import is_counted
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target, cause_of
from qfuzz.worker.activities import activities
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.main import run_job
from qfuzz.worker.messages import JobSettings, Pace
from qfuzz.worker.runner import Batch, FuzzJobRunner
from qfuzz.worker.session import WorkerSession

PACKAGES = {"qiskit": "qiskit/transpiler/passes", "cirq": "cirq/transformers"}
CATEGORIES = ("preset", "pass", "sequence", "synthesis", "law")
LIMIT = 1.0  # CPU seconds of one case. Only cases that took a fifth of it are replayed.
MOST_CASES = 500  # of one mutant
TESTS_LIMIT = 8.0
OUTCOMES = {
    "caught": "a check fails that passes without the mutant",
    "differs": "an output differs, and no check fails",
    "own tests": "no output was seen to differ, but the compiler's own tests fail",
    "same": "its statement ran, and every output is as before",
    "not reached": "no case ran its statement",
}


@dataclass(frozen=True)
class Seen:
    """A case that did not fail on the compiler as it is."""

    case: Case
    output: int


def output_of(reply: Reply) -> int:
    answer = reply.answer if reply.kind is Raised else None
    text = repr((answer.classes, answer.message)).encode() if isinstance(answer, Raised) else reply.text
    return hash((int.from_bytes(reply.kind.__name__.encode()), int.from_bytes(text)))


def fails(result: Result) -> bool:
    judgement = result.judgement
    return judgement is not None and judgement.verdict is Verdict.FAIL and judgement.kind is not Kind.QUALITY


def choose(name: str, count: int, seed: int) -> list[Mutant]:
    """Evenly among all that there are, whether qfuzz reaches them or not."""
    files = sorted((INSTALLED / PACKAGES[name]).rglob("*.py"))
    modules = {".".join(file.relative_to(INSTALLED).with_suffix("").parts): file for file in files}
    every = [one for module, file in modules.items() if is_counted(module, [name]) for one in mutants_in(module, file)]
    return random.Random(seed).sample(every, count)


class Survey:
    """Ordinary fuzzing jobs, without triage. It keeps a fair sample of the cases that meet each watched probe."""

    def __init__(self, name: str, probes: Path, seed: int) -> None:
        self.request, self.session, self.rng = TargetRequest(name), WorkerSession(), random.Random(seed)
        self.settings = JobSettings(seed, 10 * LIMIT, False, guided=True, probed=frozenset([self.request]))
        self.session.record_reach(self.settings.probed, is_on=True)
        self.target, self.probes = self.session.target(self.request), probes
        self.cases: defaultdict[str, list[Seen]] = defaultdict(list)
        self.meetings: Counter[str] = Counter()
        self.met: dict[int, list[str]] = {}  # by the id of the reply
        self._run, self.target.run = self.target.run, self._watched_run  # type: ignore[method-assign,assignment]

    def _watched_run(self, *arguments: Any) -> Iterator[Reply]:
        self.target.evaluate("from mutating import watch", f"watch({str(self.probes)!r})")
        for reply in self._run(*arguments):
            self.met[id(reply)] = self.target.host.take_reached()
            self.target.host._reached.clear()
            yield reply

    def note(self, case: Case, result: Result) -> None:
        probes = self.met.pop(id(result.reply), [])
        if probes and result.judgement is not None and not fails(result) and result.reply.cost < LIMIT / 5:
            seen = Seen(case, output_of(result.reply))
            for probe in probes:
                self.meetings[probe] += 1
                self.cases[probe].insert(self.rng.randrange(self.meetings[probe]), seen)
                del self.cases[probe][MOST_CASES:]

    def run(self, seconds: float) -> dict[str, list[Seen]]:
        subjects = [one for one in self.target.compiler.subjects.values() if one.category in CATEGORIES]
        shares, tally = {name: one.share for name, one in activities().items() if one.share}, Tally()
        spent, numbers = dict.fromkeys(shares, 0.0), dict.fromkeys(shares, 0)
        end = self.session.clock() + seconds
        while self.session.clock() < end:
            activity, rows = min(shares, key=lambda name: spent[name] / shares[name]), tally.combined().subject
            paces = {s.name: Pace(s.share, (r := rows[s.name]).attempts, r.charged, r.forgiven) for s in subjects}
            job = _Surveying(
                self.request,
                activity,
                range(numbers[activity], numbers[activity] + 5),
                {self.request: paces},
                Knowledge(),
                survey=self,
            )
            result = run_job(self.session, job, self.settings)
            spent[activity], numbers[activity] = spent[activity] + result.seconds, numbers[activity] + 5
            tally.add(result.tally)
        self.session.close()
        print(f"{self.request.text}: the survey made {sum(tally.verdicts().values()):,} checks", flush=True)
        return dict(self.cases)


class _Runner(FuzzJobRunner):
    job: _Surveying

    def results(self, examination: Examination, batch: Batch, request: TargetRequest) -> Iterator[tuple[Result, float]]:
        for (_, settings, _), (result, spent) in zip(batch, super().results(examination, batch, request), strict=True):
            self.job.survey.note(Case(examination.program, settings), result)
            yield result, spent

    def _sight(self, *_: Any) -> None:
        """The compiler's real bugs are of no interest here."""


@dataclass(frozen=True, kw_only=True)
class _Surveying(Fuzz):
    survey: Survey

    def make_runner(self, session: WorkerSession, settings: JobSettings, result: Any) -> FuzzJobRunner:
        return _Runner(session, self, settings, result)


def varied(cases: Sequence[Seen]) -> list[Seen]:
    """One case of each last step in turn, since there is time to replay only the first."""
    turns: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)
    return sorted(cases, key=lambda seen: next(turns[seen.case.settings.steps[-1].name]))


def become(target: Target, mutant: Mutant) -> None:
    answer = target.evaluate("from mutating import plant", f"plant{mutant.module, mutant.file, mutant.place}")
    if not isinstance(answer, Evaluated):
        raise RuntimeError(f"cannot plant {mutant.name}: {cause_of(answer)}")


def replay(target: Target, case: Case) -> Result:
    recipe = target.compiler.recipe(case.program, case.settings)
    (result,) = Examiner(target, LIMIT).open(case.program).run([(case.settings, recipe)])
    return result


def passes_own_tests(target: Target, tests: Path, mutant: Mutant | None) -> bool | None:
    """None if they take too long."""
    target.host.refresh()
    if mutant is not None:
        become(target, mutant)
    return target.value_of("from mutating import passes_own_tests", f"passes_own_tests({str(tests)!r})", TESTS_LIMIT)


def try_mutant(target: Target, mutant: Mutant, cases: Sequence[Seen], seconds: float) -> tuple[str, str]:
    """One of `OUTCOMES`, with its evidence. Whatever differs is run twice more without the mutant."""
    target.host.refresh()
    end, difference, tried = time.process_time() + target.host.cpu_seconds + seconds, "", 0
    for seen in varied(cases):
        if time.process_time() + target.host.cpu_seconds > end:
            break
        become(target, mutant)  # again, if the last case took its process down
        result, tried = replay(target, seen.case), tried + 1
        steps = ", ".join(step.name for step in seen.case.settings.steps)
        if fails(result) or (not difference and output_of(result.reply) != seen.output):
            target.host.refresh()
            controls = [replay(target, seen.case) for _ in range(2)]
            if result.judgement and fails(result) and not any(map(fails, controls)):
                return "caught", f"{result.judgement.kind} in {steps}, at case {tried}"
            if not fails(result) and all(output_of(one.reply) == seen.output for one in controls):
                difference = f"{result.judgement.verdict if result.judgement else 'declined'} in {steps}"
    if difference:
        return "differs", f"{difference}; {tried} cases"
    tests = Path(mutant.file.removesuffix(".py") + "_test.py")
    if tests.exists() and passes_own_tests(target, tests, mutant) is False and passes_own_tests(target, tests, None):
        return "own tests", f"{tried} cases"
    return "same" if cases else "not reached", f"{tried} cases"


def try_compiler(name: str, count: int, options: argparse.Namespace) -> Iterator[str]:
    folder = options.folder.resolve() / f"{name}-{count}-seed{options.seed}-survey{options.survey:g}"
    folder.mkdir(parents=True, exist_ok=True)
    mutants, surveyed = choose(name, count, options.seed), folder / "survey.pickle"
    if not surveyed.exists():
        (folder / "probes.txt").write_text("\n".join(one.probe for one in mutants), encoding="utf-8")
        surveyed.write_bytes(pickle.dumps(Survey(name, folder / "probes.txt", options.seed).run(options.survey)))
    cases = pickle.loads(surveyed.read_bytes())
    with open_target(TargetRequest(name)) as target:
        for mutant in mutants:
            if not (saved := folder / f"{mutant.name}.json").exists():
                saved.write_text(json.dumps(try_mutant(target, mutant, cases.get(mutant.probe, ()), options.each)))
            outcome, evidence = json.loads(saved.read_text())
            print(f"{outcome:11}  {mutant.module}:{mutant.line}  {mutant.change}  ({evidence})", flush=True)
            yield outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mutants", type=int, default=200, help="of all compilers together")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--survey", type=float, default=300, help="CPU seconds of fuzzing for each compiler")
    parser.add_argument("--each", type=float, default=3, help="CPU seconds of replays for each mutant, at most")
    parser.add_argument("--target", choices=list(PACKAGES), action="append")
    options = parser.parse_args()
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parent)  # for the hosts
    names = options.target or list(PACKAGES)
    counts = Counter(one for name in names for one in try_compiler(name, options.mutants // len(names), options))
    for outcome, meaning in OUTCOMES.items():
        print(f"{counts[outcome]:4} {outcome}: {meaning}")
    changing = counts["caught"] + counts["differs"] + counts["own tests"]
    print(f"caught {counts['caught']} of {changing} that are shown to change behaviour,", end=" ")
    print(f"or of {changing + counts['not reached']} if all that were not reached do too")


if __name__ == "__main__":
    main()
