"""A fuzz job's runner in the test's own process, on targets that may have a planted fault."""

import contextlib

from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import JobResult, JobSettings, Pace
from qfuzz.worker.runner import FuzzJobRunner
from qfuzz.worker.session import WorkerSession


class ReadySession(WorkerSession):
    """Works on targets that are open already."""

    def __init__(self, targets):
        super().__init__()
        self._targets.update({TargetRequest(target.compiler.name): target for target in targets})

    def recycle(self, always):
        pass


@contextlib.contextmanager
def runner_on(targets, activity, subjects=None, deterministic=True, seed=1, cpu_left=float("inf")):
    """The job belongs to the first target. `subjects` narrows the run, as `--pass` does."""
    paces = {
        TargetRequest(target.compiler.name): {
            name: Pace(subject.share)
            for name, subject in target.compiler.subjects.items()
            if subjects is None or name in subjects
        }
        | ({CONSTRUCTION: Pace(0.0)} if subjects is None else {})
        for target in targets
    }
    job = Fuzz(next(iter(paces)), activity, range(1), paces, Knowledge())
    with FuzzJobRunner(
        ReadySession(targets), job, JobSettings(seed, 30.0, deterministic, cpu_left=cpu_left), JobResult()
    ) as runner:
        yield runner


def examples(runner):
    return [sighting.example for sighting in runner.fuzzed.sightings.values()]
