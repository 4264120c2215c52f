"""A campaign on the user's programs, whose presets compile for the user's backends."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from qfuzz.campaign.coordinator import Campaign, Descriptions
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.events import Event
from qfuzz.campaign.loop import Loop
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.schedule import Schedule
from qfuzz.files.feed import FileFeed
from qfuzz.files.loading import load_backend
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.targets.backends import Backend
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.registry import compiler_classes
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Device, Settings
from qfuzz.targets.target import TargetSpec
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import Fuzzed, Job, JobResult, JobSettings
from qfuzz.worker.runner import FuzzJobRunner
from qfuzz.worker.session import WorkerSession

WORKLOAD_TIMEOUT = 300.0  # a compilation gets a tenth of it, and a real job at the highest level takes seconds
SEEDS = 10**6


def aimed_at(name: str, options: RunOptions) -> tuple[Backend, RunOptions]:
    """The backend of `--backend`, and the options narrowed to the targets and presets that can compile for it."""
    able = {kind.name: kind.backend_support for kind in compiler_classes() if kind.backend_support}
    targets = options.targets or tuple(able)
    specs = [TargetSpec.parse(text) for text in targets]
    if unable := [spec.name for spec in specs if spec.name not in able]:
        raise UsageError(f"{unable[0]} cannot compile for a --backend; {', '.join(able)} can")
    presets = [preset for spec in specs for preset in able[spec.name].presets]
    if others := [one for one in options.passes if one not in (*presets, "preset")]:
        raise UsageError(f"--pass {others[0]} does not take a --backend; use {', '.join(sorted(set(presets)))}")
    passes = tuple(dict.fromkeys(presets)) if "preset" in options.passes else options.passes
    backend = load_backend(name, next((spec.python for spec in reversed(specs) if spec.python), None))
    return backend, replace(options, targets=targets, passes=passes, timeout=options.timeout or WORKLOAD_TIMEOUT)


class Check(Campaign):
    def __init__(self, options: RunOptions, listener: Callable[[Event], None], feed: FileFeed, started: float) -> None:
        super().__init__(options, listener, [feed], generate=False, started=started)
        self._backends = feed.loaded.backends

    def make_loop(self, dispatcher: Dispatcher, schedule: Schedule, found: Descriptions) -> Loop:
        loop = _CheckLoop(dispatcher, schedule, self.feeds, self.listener)
        loop.backends, loop.queue = self._backends, super().make_loop(dispatcher, schedule, found).queue
        return loop


class _CheckLoop(Loop):
    backends: Mapping[str, Backend]  # by origin

    def next_job(self) -> Job[Any] | None:
        job = super().next_job()
        if type(job) is Fuzz and (backend := self.backends.get(job.given[0][0])):
            return FuzzOnBackend(**vars(job), device=backend.device)
        return job


@dataclass(frozen=True, kw_only=True)
class FuzzOnBackend(Fuzz):
    device: Device

    def make_runner(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> FuzzJobRunner:
        return _BackendRunner(session, self, settings, result)


class _BackendRunner(FuzzJobRunner):
    job: FuzzOnBackend

    def _draw_settings(self, compiler: Compiler, subject: str, program: Program, request: TargetRequest) -> Settings:
        support = compiler.backend_support
        if support is None or subject not in support.presets:
            return super()._draw_settings(compiler, subject, program, request)
        try:
            settings = support.settings(subject, program, self.job.device, self.rng.randrange(SEEDS))
            compiler.recipe(program, settings)
        except Declined as reason:
            self.counts(request).declined[f"{self.job.given[0][0]}: {reason}"] = 1
            raise
        return settings
