"""The differential activity: one portable program through every target, and from compiler to compiler.

A hop is an import, a compilation and an export. Each of the three is judged against its own input, and what it gave
becomes the next one's input, so a failure names its hop and is an ordinary case of one compiler.
"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from qfuzz.generators.rules import fits
from qfuzz.program.features import Feature, Profile, features_of_op
from qfuzz.program.form import Barrier, Block, Call, Delay, Gate, Op, Program
from qfuzz.program.validate import is_valid
from qfuzz.program.walk import inline, rewrite
from qfuzz.store.origins import HOP, PORTABLE, derived
from qfuzz.targets.compiler import Declined
from qfuzz.targets.relations.variations import COMPILING
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.transforms.unoptimise import simpler_gates
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.sources import is_small, nth_source
from qfuzz.worker.stages import as_program, count_verdicts, counted, try_stage

if TYPE_CHECKING:
    from qfuzz.worker.messages import Pace
    from qfuzz.worker.runner import FuzzJobRunner

HOPS = 3
TRIES = 5  # subjects for one stage
AFFORDABLE = 0.02  # CPU seconds; a subject that costs more is chosen that much less often
DEEPEST = 6  # rounds of decomposition in porting a program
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
    profile = common_profile([runner.session.target(request).compiler.profile for request in requests])
    if number % 3:
        profile = replace(profile, features=profile.features - _SELDOM_WRITABLE)
    source, rng = nth_source(runner, number, profile)
    for request in requests:
        with counted(runner, [PORTABLE], request), runner.following(source):
            checks = runner.examine(source.program, source.origin, request)
            count_verdicts(runner, [PORTABLE], [judgement for _, _, judgement in checks], request)
    route = [runner.job.request]
    while len(route) < HOPS:
        route.append(min(rng.sample(requests, len(requests)), key=lambda other: (other == route[-1], other in route)))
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
        with counted(runner, [HOP], request):
            for stage, subjects in (
                ("import", [name for name in compiler.importers if name in allowed]),
                ("compile", compiling),
                ("export", [name for name in compiler.exporters if name in allowed]),
            ):
                lineage = Lineage(program, f"{origin} (hop {count}, {stage})", lambda: [source])
                with runner.following(lineage):
                    program = _through(runner, program, request, subjects, lineage.origin, rng)
    return program


def _through(
    runner: FuzzJobRunner,
    program: Program,
    request: TargetRequest,
    subjects: list[str],
    origin: str,
    rng: random.Random,
) -> Program:
    compiler, paces = runner.session.target(request).compiler, runner.job.paces[request]
    if not subjects or (examination := runner.open(program, origin, request)) is None:
        return program
    for subject in rng.choices(subjects, [_weight(runner, paces[name]) for name in subjects], k=TRIES):
        with contextlib.suppress(Declined):
            case = Case(program, compiler.draw(subject, program, rng))
            stage = try_stage(runner, examination, subject, case, request)
            runner.record(subject, case, stage.judgement, origin, request)
            count_verdicts(runner, [HOP], [stage.judgement], request)
            return (stage.output and ported(as_program(stage.output, program), compiler.profile)) or program
    return program


def _weight(runner: FuzzJobRunner, pace: Pace) -> float:
    mean = 0.0 if runner.settings.deterministic else pace.seconds / (pace.attempts + 1)
    return pace.share / max(mean, AFFORDABLE)
