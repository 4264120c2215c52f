"""QDiff: equal variants of a seed under differing settings; the most divergent is mutated into the next seed."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from qfuzz.generators.mutation import edit_gates
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.narrowing import outcomes_of
from qfuzz.oracles.statistics import Tally, ks_distance
from qfuzz.program.features import Feature
from qfuzz.store.origins import derived
from qfuzz.targets.compiler import Declined
from qfuzz.targets.relations.variations import another_simulator
from qfuzz.transforms.base import Transform
from qfuzz.transforms.chain import FollowUp, draw_follow_up
from qfuzz.transforms.registry import chosen_transforms
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.metamorphic import is_sound, lineage_of
from qfuzz.worker.sources import LONGEST, aims_of, is_small, nth_source
from qfuzz.worker.stages import check, count_verdicts, counted, opened, plain_variant

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

MUTATION = "mutate-furthest"  # the name under which the tally counts the later rounds
ROUNDS, VARIANTS = 3, 20
AIMS = 5  # rules that each seed is sure to have work for
SIMULATED = 0.15  # the part of the variants that also run on one of the SDK's simulators
# Its seeds are textbook algorithms in plain gates.
_FEATURES = frozenset({Feature.MEASURE, Feature.WIDE_GATES, Feature.IDLE_QUBITS})


def run(runner: FuzzJobRunner, number: int) -> None:
    among = [each for each in chosen_transforms(runner.settings.scope.transforms or ("qdiff",)) if each.rewrite]
    if not among:
        return
    profile = runner.target.compiler.profile
    profile, aims = replace(profile, features=profile.features & _FEATURES), aims_of(runner, among, number, AIMS)
    seed, rng = nth_source(runner, number, profile, aims, ["template"])
    head = derived(f"{runner.job.activity} #{number}", MUTATION)
    for count in range(ROUNDS):
        firsts = [*aims, *[None] * (VARIANTS - len(aims))]
        with counted(runner, [MUTATION] * bool(count)):
            parent = furthest(_round(runner, seed, among, firsts, rng, [MUTATION] * bool(count)))
        mutant = edit_gates(rng, profile, parent.program) if parent else None
        if parent is None or mutant is None or not is_small(mutant) or len(mutant.body) > LONGEST * 2 // 3:
            return
        seed = Lineage(mutant, head, partial(list, [parent]))


def _round(
    runner: FuzzJobRunner,
    seed: Lineage,
    among: Sequence[Transform],
    firsts: Sequence[Transform | None],
    rng: random.Random,
    also: Sequence[str],
) -> list[tuple[Lineage, Tally]]:
    """The seed and each variant that passed, with shots from its compiled circuit."""
    profile, test, shots = runner.target.compiler.profile, runner.settings.scope.oracles.test, []
    drawn = (draw_follow_up(seed.program, rng, profile, among, first) for first in firsts)
    variants = {each.program: each for each in (FollowUp.of(seed.program), *drawn) if each}
    sampler = np.random.default_rng(rng.getrandbits(64))
    for follow_up in variants.values():
        if follow_up.chain and is_sound(runner, follow_up) is False:
            continue
        lineage, program = lineage_of(follow_up, seed, profile), follow_up.program
        with contextlib.suppress(Declined, Undecided), counted(runner, follow_up.names), runner.following(lineage):
            examination, variant = opened(runner, program, lineage.origin), plain_variant(runner, program, rng)
            stages = [check(runner, examination, variant, lineage.origin)]
            if rng.random() < SIMULATED:
                with contextlib.suppress(Declined):
                    stages.append(check(runner, examination, another_simulator(variant, rng), lineage.origin))
            count_verdicts(runner, [*follow_up.names, *also], [stage.judgement for stage in stages])
            if (output := stages[0].output) and follow_up.relation.keeps_places(seed.program):
                chances = outcomes_of(examination.sources[0], output, stages[0].contract.keeps)
                shots.append((lineage, test.sample(chances, program.num_qubits, sampler)))
    return shots


def furthest(shots: Sequence[tuple[Lineage, Tally]]) -> Lineage | None:
    """From the mean of all their distributions."""
    mean: dict[int, float] = {}
    for _, tally in shots:
        for outcome, count in tally.weights.items():
            mean[outcome] = mean.get(outcome, 0) + count / (tally.shots or 1) / len(shots)
    return max(shots, key=lambda each: ks_distance(each[1], Tally(mean)))[0] if shots else None
