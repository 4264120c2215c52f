"""What a worker learns of a compiler: which programs give each subject work, and which settings it has met."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf

from qfuzz.program.features import features_of, gate_names
from qfuzz.program.form import Program, per_program
from qfuzz.targets.settings import Settings

LEAST_APPEAL = 0.15  # a pass may crash on a program that it would not change
SETTLED_AFTER = 40  # checks of a subject, before which everything that it does is new
CHOOSY_BELOW = 0.5  # the share of its programs that a subject changes
RARE = 0.05  # of the checks of a format: a feature that it has met less often is always welcome
MOST_PAIRS = 50_000


@per_program
def _traits(program: Program) -> tuple[str, ...]:
    return (*features_of(program), *gate_names(program), f"{min(program.num_qubits, 4)} qubits")


@dataclass(slots=True)
class _Experience:
    checks: int = 0
    changed: int = 0
    barren: int = 0  # refusals and failures: a failure is news once, and the first few hardly count here


class Guide:
    def __init__(self) -> None:
        self._overall: defaultdict[str, _Experience] = defaultdict(_Experience)
        self._by_trait: defaultdict[str, defaultdict[str, _Experience]] = defaultdict(lambda: defaultdict(_Experience))
        self._pairs: set[int] = set()

    def appeal(self, subject: str, program: Program, is_format: bool = False) -> float:
        """The chance to go on with this meeting. A trait that the subject has seldom met counts as promising.

        A format has work on every program and a branch for each feature, so there only the rarity of a feature counts.
        """
        experience, promise, waste = self._by_trait[subject], 0.0, 0.0
        for trait in _traits(program):
            met = experience[trait]
            promise = max(promise, (met.changed + 1) / (met.checks + 1))
            waste = max(waste, met.barren / (met.checks + 3))
        if is_format:
            fewest = min((experience[feature].checks for feature in features_of(program)), default=inf)
            promise = min(1, RARE * self._overall[subject].checks / fewest) if fewest else 1
        return max(LEAST_APPEAL, promise * (1 - waste))

    def learn(self, subject: str, program: Program, *, changed: bool, barren: bool) -> bool:
        """Says whether a subject that seldom changes anything did so for the first time with one of these traits."""
        overall, experience = self._overall[subject], [self._by_trait[subject][trait] for trait in _traits(program)]
        is_news = changed and not barren and any(met.changed == 0 for met in experience)
        for met in (overall, *experience):
            met.checks += 1
            met.changed += changed and not barren
            met.barren += barren
        return is_news and overall.checks > SETTLED_AFTER and overall.changed < CHOOSY_BELOW * overall.checks

    def freshest(self, candidates: Iterable[Settings]) -> Settings:
        """The settings with the most pairs of choices that have not been tried together; the first among equals."""
        pairs, best = max(
            ((list(_pairs_in(settings)), settings) for settings in candidates),
            key=lambda candidate: sum(pair not in self._pairs for pair in candidate[0]),
        )
        if len(self._pairs) > MOST_PAIRS:
            self._pairs.clear()
        self._pairs.update(pairs)
        return best


def _pairs_in(settings: Settings) -> Iterator[int]:
    """Seeds, angles and lists are left out, since nearly every draw of them is new."""
    step, device = settings.steps[-1], settings.device
    choices: list[tuple[str, object]] = [
        (name, value) for name, value in step.options.items() if isinstance(value, str) or value in (0, 1, 2, 3)
    ]
    if device is not None:
        choices += [("directed", device.directed), ("coupled", device.edges is not None)]
        choices += [("device", name) for name in device.options]
    return (hash((step.name, *pair)) for pair in itertools.combinations(sorted(choices, key=str), 2))
