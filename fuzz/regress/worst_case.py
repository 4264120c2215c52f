"""Reduces the case in which the new version falls furthest behind, and writes its reproducer."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from qfuzz.crashes.bucket import shape_of
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.reduce.reducer import Reducer
from qfuzz.crashes.reduce.trial import Spent, Trial
from qfuzz.crashes.reproducer.evidence import drawing
from qfuzz.crashes.reproducer.script import assemble, source_of
from qfuzz.crashes.reproducer.standalone import indented
from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE, MOST_CALLS
from qfuzz.oracles.examine import Examiner
from qfuzz.program.validate import is_valid
from qfuzz.regress.measures import Gauge
from qfuzz.regress.outcome import Metric, Regression
from qfuzz.regress.significance import is_worse
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target
from qfuzz.worker.messages import Job, JobResult, JobSettings
from qfuzz.worker.session import WorkerSession


class GapTrial(Trial):
    """Asks whether the new version's best of a few runs is worse than the old one's."""

    def __init__(self, old: Target, new: Target, example: Finding, metric: Metric, limit: float) -> None:
        super().__init__(new, example.judgement, limit)
        self._examiners, self._metric = (Examiner(old, limit), self.examiner), metric
        self._needed = {example.component} & {step.name for step in example.case.settings.steps}
        self.values = 0.0, 0.0  # of the latest case that showed the gap

    def shows(self, case: Case, *, fresh: bool = False) -> bool:
        names = {step.name for step in case.settings.steps}
        if not names or not self._needed <= names or not is_valid(case.program):
            return False
        if self.calls >= self._last_call or self._clock() > self._last_second:
            raise Spent
        self.calls += 1
        old, new = (self._best(examiner, case) for examiner in self._examiners)
        if old is None or new is None or not is_worse(self._metric, old, new):
            return False
        self.values = old, new
        return True

    def _best(self, examiner: Examiner, case: Case) -> float | None:
        try:
            recipe = examiner.target.compiler.recipe(case.program, case.settings)
            examination = examiner.open(case.program)
        except Declined:
            return None
        if not examination.is_usable:
            return None
        runs = [(case.settings, recipe)] * (4 if self._metric is Metric.TIME else 2)
        measures = list(map(Gauge(examination), examination.run(runs)))
        return min(one[self._metric] for one in measures) if all(self._metric in one for one in measures) else None


@dataclass(frozen=True)
class ReduceWorst(Job[Finding]):
    """`request` is the new version. The `examples` are the worst cases, of which the first to recur serves."""

    purpose = "recheck"
    old: TargetRequest
    regression: Regression
    examples: tuple[Finding, ...]
    seconds: float = 0.0

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Finding]) -> None:
        result.value = reduce_worst(session.target(self.old), session.target(self.request), self, settings.timeout)


def reduce_worst(old: Target, new: Target, job: ReduceWorst, timeout: float) -> Finding | None:
    """None where no example shows the gap again."""
    metric = job.regression.metric
    for example in job.examples:
        trial = GapTrial(old, new, example, metric, timeout * FIRST_LIMIT_SHARE)
        if not trial.shows(example.case):
            continue
        trial.allow(seconds=job.seconds, calls=MOST_CALLS)
        reducer = Reducer(example.case, trial)
        reduced = reducer.run()
        trial.allow()
        # Reducing on a noisy measure can end at a case that showed the gap by luck.
        case = next(filter(trial.shows, (reduced, example.case)), None)
        if case is not None:
            finding = replace(example, case=case, shape=shape_of(case, new.compiler), minimal=reducer.finished)
            return _with_evidence(old, new, finding, job, trial.values, timeout)
    return None


def _with_evidence(
    old: Target, new: Target, finding: Finding, job: ReduceWorst, values: tuple[float, float], timeout: float
) -> Finding:
    metric, case, info = job.regression.metric, finding.case, new.compiler.info
    here = f"{metric} {metric.spell(values[1])} on this case, and {metric.spell(values[0])} with {old.version}"
    finding = replace(
        finding,
        outcome=Outcome.FLAKY,
        judgement=replace(finding.judgement, message=f"{here}; overall, {job.regression.describe()}"),
        before=drawing(new, new.render(case.program), "circuit"),
        after="\n\n".join(
            f"with {target.version}:\n{drawing(target, source_of(target, case), 'compiled')}" for target in (old, new)
        ),
        environment={**info.packages, "Python": info.python, "platform": info.platform},
    )
    for parts, independent in _proofs(old, new, case, metric, values):
        script = assemble(new, replace(finding.judgement, message=here), "", parts)
        new.host.refresh()
        ran = new.run_script(script, 2 * timeout + 10)
        finding = replace(finding, script=script, independent=independent, note=ran.output.strip())
        if ran.status == 1:
            return replace(finding, outcome=Outcome.CONFIRMED)
    return finding


def _proofs(
    old: Target, new: Target, case: Case, metric: Metric, values: tuple[float, float]
) -> Iterator[tuple[list[str], bool]]:
    """The parts of a script, and whether the SDK itself does the measuring."""
    if metric is Metric.TIME:
        compiling = indented(new.compiler.recipe(case.program, case.settings).source.strip("\n"))
        timing = f"seconds = []\nfor _ in range(5):\n    start = cpu_time()\n{compiling}"
        timing += "\n    seconds.append(cpu_time() - start)"
        limit = math.sqrt(max(values[0], 1e-6) * values[1])
        yield (
            [
                "from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage",
                "cpu_time = lambda: sum(sum(getrusage(who)[:2]) for who in (RUSAGE_SELF, RUSAGE_CHILDREN))",
                new.render(case.program),
                timing,
                'print(f"best of five: {min(seconds) * 1000:.2f} ms")\n'
                "# This limit lies between the two versions' times on the machine that compared them.\n"
                f"sys.exit(1 if min(seconds) > {limit:.3g} else 0)",
            ],
            True,
        )
        return
    measure = new.compiler.size_measures and new.compiler.size_measures[metric is Metric.DEPTH]
    if measure and (earlier := old.value_of(source_of(old, case), measure)) is not None:
        verdict = f"print({f'{metric}:'!r}, size, {f'({earlier} with {old.version})'!r})"
        yield [source_of(new, case), f"size = {measure}\n{verdict}\nsys.exit(1 if size > {earlier} else 0)"], True
    text = new.value_of(source_of(new, case), "str(compiled)")
    yield [source_of(new, case), f"print(compiled)\nsys.exit(1 if str(compiled) == {text!r} else 0)"], False
