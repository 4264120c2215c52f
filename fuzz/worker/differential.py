"""The differential activity: one portable program through every target, and from compiler to compiler.

A hop is a compilation and an export, whose text goes to the other targets' importers as it was written. Each stage is
judged against its own input, so a failure is an ordinary case of one compiler: the exporter's if the text is no
OpenQASM or has another meaning, and otherwise the importer's.
"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from qfuzz.generators.rules import fits
from qfuzz.program.features import Feature, Profile, features_of_op
from qfuzz.program.form import Barrier, Block, Call, Data, Delay, Gate, Op, Program
from qfuzz.program.validate import is_valid
from qfuzz.program.walk import inline, rewrite
from qfuzz.store.origins import HOP, PORTABLE, derived
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.host.answers import QasmOutput
from qfuzz.targets.registry import CONVERTERS
from qfuzz.targets.relations.variations import COMPILING
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.steps.as_written import meaning_of
from qfuzz.transforms.unoptimise import simpler_gates
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.sources import is_small, nth_source
from qfuzz.worker.stages import Stage, as_program, count_verdicts, counted, try_stage

if TYPE_CHECKING:
    from qfuzz.worker.messages import Pace
    from qfuzz.worker.runner import FuzzJobRunner

HOPS = 3
COMPILED = 0.6  # how often a hop compiles; otherwise its exporter gets the program with all its own gates
TRIES = 5  # subjects for one stage
AFFORDABLE = 0.02  # CPU seconds; a subject that costs more is chosen that much less often
DEEPEST = 6  # rounds of decomposition in porting a program
_ABOUT_THE_TEXT = ("text", "spelling", "gate_name")  # options of importers
# Few exporters and importers have words for these, so a chain's program goes without them.
_SELDOM_WRITABLE = frozenset(Feature) - {
    *(Feature.SEVERAL_REGISTERS, Feature.IDLE_QUBITS, Feature.ODD_NAMES, Feature.GLOBAL_PHASE, Feature.WIDE_GATES),
    *(Feature.BARRIER, Feature.MEASURE, Feature.MID_MEASURE, Feature.REWRITTEN_BITS, Feature.RESET, Feature.IF),
    *(Feature.CUSTOM_GATES, Feature.CONTROL, Feature.OPEN_CONTROL, Feature.INVERSE, Feature.LIBRARY),
}


def common_profile(profiles: Sequence[Profile]) -> Profile:
    return Profile(
        "portable",
        frozenset.intersection(*(profile.gates for profile in profiles)),
        frozenset.intersection(*(profile.features for profile in profiles)),
        any(profile.measure_before_read for profile in profiles),
        tuple(dict.fromkeys(kind for profile in profiles for kind in profile.unconditional)),
    )


def ported(program: Program, profile: Profile) -> Program | None:
    """The program with one compiler's own gates spelled out for another; None where that is not enough."""

    def is_known(op: Op) -> bool:
        return (not isinstance(op, Gate) or op.name in profile.gates) and profile.features.issuperset(
            features_of_op(op)
        )

    def port(op: Op) -> Block:
        if isinstance(op, Call) and not profile.admits(replace(program, body=(op,))):
            spelled = inline(op)
        elif is_known(op):
            spelled = None
        else:
            spelled = simpler_gates(op) if isinstance(op, Gate) else () if isinstance(op, Barrier | Delay) else None
        return (op,) if spelled is None else spelled

    for _ in range(DEEPEST):
        if not is_small(program):
            return None
        if fits(program, profile):
            return program if is_valid(program) else None
        program = replace(program, body=rewrite(program.body, port))
    return None


def run(runner: FuzzJobRunner, number: int) -> None:
    requests = list(runner.job.paces)
    compilers = [request for request in requests if runner.session.target(request).compiler.name not in CONVERTERS]
    compilers = compilers or requests
    profile = common_profile([runner.session.target(request).compiler.profile for request in compilers])
    if number % 3:
        profile = replace(profile, features=profile.features - _SELDOM_WRITABLE)
    source, rng = nth_source(runner, number, profile)
    for request in compilers:
        with counted(runner, [PORTABLE], request), runner.following(source):
            checks = runner.examine(source.program, source.origin, request)
            count_verdicts(runner, [PORTABLE], [judgement for _, _, judgement in checks], request)
    if (own := runner.job.request) not in compilers:  # a converter also gets programs that are made for it
        made, _ = nth_source(runner, number, runner.target.compiler.profile)
        with runner.following(made):
            runner.examine(made.program, made.origin)
    route = [own if own in compilers else rng.choice(compilers)]
    while len(route) < HOPS:
        route.append(min(rng.sample(compilers, len(compilers)), key=lambda other: (other == route[-1], other in route)))
    follow_route(runner, source, route, rng)


def follow_route(runner: FuzzJobRunner, source: Lineage, route: Iterable[TargetRequest], rng: random.Random) -> Program:
    """Gives the program as it comes out. A stage that fails or declines is passed over, so it spoils no later one."""
    program, origin = source.program, source.origin
    for count, request in enumerate(route, start=1):
        compiler, allowed = runner.session.target(request).compiler, runner.job.paces[request]
        if (arrived := ported(program, compiler.profile)) is None:
            runner.counts(request).transform[HOP].declined += 1
            continue
        program, origin = arrived, derived(origin, request.text)
        compiling = [name for name, each in compiler.subjects.items() if each.category in COMPILING and name in allowed]
        stages = {"compile": compiling if rng.random() < COMPILED or not compiler.exporters else []}
        stages["export"], text = [name for name in compiler.exporters if name in allowed], None
        with counted(runner, [HOP], request):
            for name, subjects in stages.items():
                lineage = Lineage(program, f"{origin} (hop {count}, {name})", lambda: [source])
                draws = (
                    rng.choices(subjects, [_weight(runner, allowed[each]) for each in subjects], k=TRIES)
                    if subjects
                    else []
                )
                if stage := _through(runner, lineage, request, _drawn(runner, compiler, draws, program, rng)):
                    answer = stage.reply.answer
                    text = answer.qasm if stage.output and isinstance(answer, QasmOutput) else None
                    program = (stage.output and ported(as_program(stage.output, program), compiler.profile)) or program
        for other in [other for other in runner.job.paces if other != request] or [request] if text else ():
            import_as_written(
                runner, text or "", other, source, f"{derived(origin, other.text)} (hop {count}, import)", rng
            )
    return program


def import_as_written(
    runner: FuzzJobRunner, text: str, request: TargetRequest, source: Lineage, origin: str, rng: random.Random
) -> None:
    """Gives an export that has passed to whichever of the target's importers says that it reads such text."""
    compiler, program = runner.session.target(request).compiler, meaning_of(text)
    importers = [name for name in compiler.importers if name in runner.job.paces[request]]
    if not (importers and is_small(program) and fits(program, compiler.profile)):
        return

    drawn = _drawn(runner, compiler, importers * TRIES, program, rng)
    own_source = replace(source, settings=_with_text)
    with counted(runner, [HOP], request):
        lineage = Lineage(program, origin, lambda: [own_source])
        _through(runner, lineage, request, ((name, _with_text(each, text=text)) for name, each in drawn))


def _with_text(settings: Settings, **text: str) -> Settings:
    """The importer alone, on this text or else on qfuzz's plainest."""
    step = settings.steps[0]
    options = {key: value for key, value in step.options.items() if key not in _ABOUT_THE_TEXT}
    return Settings((Step(step.name, Data(options | text)),))


def _drawn(
    runner: FuzzJobRunner, compiler: Compiler, subjects: Iterable[str], program: Program, rng: random.Random
) -> Iterator[tuple[str, Settings]]:
    for subject in subjects:
        with contextlib.suppress(Declined):
            yield subject, runner.draw(compiler, subject, program, rng)


def _through(
    runner: FuzzJobRunner, lineage: Lineage, request: TargetRequest, drawn: Iterable[tuple[str, Settings]]
) -> Stage | None:
    """Checks the program under the first of these settings that takes it."""
    compiler, program, examination = runner.session.target(request).compiler, lineage.program, None
    for subject, settings in drawn:
        with contextlib.suppress(Declined), runner.following(lineage):
            compiler.recipe(program, settings)  # declines before anything is built
            if (examination := examination or runner.open(program, lineage.origin, request)) is None:
                return None
            stage = try_stage(runner, examination, subject, case := Case(program, settings), request)
            runner.record(subject, case, stage.judgement, lineage.origin, request)
            count_verdicts(runner, [HOP], [stage.judgement], request)
            return stage
    return None


def _weight(runner: FuzzJobRunner, pace: Pace) -> float:
    mean = 0.0 if runner.settings.deterministic else pace.seconds / (pace.attempts + 1)
    return pace.share / max(mean, AFFORDABLE)
