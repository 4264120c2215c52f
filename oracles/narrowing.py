"""Judging with only some of the oracles, as `--oracle` and the published methods ask."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from qfuzz.oracles import conformance, statistics
from qfuzz.oracles.distribution import WRONG_STATE, exact_outcomes
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.examine import Examination, Examiner, Result
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.statistics import Tally
from qfuzz.oracles.verdict import PASSED, WRONG_MEANING, Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.targets.claims import Claim, RoundTrip, SameCircuit, Samples
from qfuzz.targets.compiler import CONSTRUCTION, Recipe
from qfuzz.targets.contract import Keeps
from qfuzz.targets.host.answers import Answer, CircuitOutput, Died, Problems, QasmOutput, Raised
from qfuzz.targets.settings import Settings

EXACT, KS, CRASH = ORACLES = "exact", "ks", "crash"
FALSE_ALARM = "a flag that the exact oracle dismissed"  # the symptom of such a pass
_WITHOUT_RESULT = (Kind.CRASH, Kind.HANG, Kind.INVALID_OUTPUT, Kind.UNEXPECTED_REFUSAL)
_CONFIDENCE, _DISTANCE = 2 / 3, 0.1  # the p and t of the published formula for shots


@dataclass(frozen=True)
class KsTest:
    """Flags two samples whose p-value is below `level`, and whose distance is above `distance`."""

    shots_factor: int = 1
    level: float = 0.05
    distance: float = 0.0

    def sample(self, chances: Tally, qubits: int, rng: np.random.Generator) -> Tally:
        shots = self.shots_factor * math.ceil(2 ** (qubits / 2) / (math.sqrt(1 - _CONFIDENCE) * _DISTANCE**2))
        weights = np.array(list(chances.weights.values()))
        return Tally.of(
            dict(zip(chances.weights, rng.multinomial(shots, weights / weights.sum()).tolist(), strict=True))
        )

    def flags(self, first: Tally, second: Tally) -> bool:
        p_value = statistics.kolmogorov_smirnov(first, second).p_value
        return p_value < self.level and statistics.ks_distance(first, second) > self.distance


MORPHQ_TEST, QDIFF_TEST = KsTest(), KsTest(shots_factor=12, level=math.inf, distance=_DISTANCE)


@dataclass(frozen=True)
class Oracles:
    """Without `exact`, `ks` also takes over the circuits, which it judges by `test`."""

    names: frozenset[str] = frozenset(ORACLES)
    test: KsTest = MORPHQ_TEST

    @property
    def is_narrowed(self) -> bool:
        return len(self.names) < len(ORACLES)

    @property
    def on_circuits(self) -> str:
        return next(name for name in ORACLES if name in self.names)

    def verdicts(self, result: Result, claim: Claim | None) -> Iterator[tuple[str, Judgement]]:
        """Each oracle that the result met, with what it said. Only a well-formed result gets past the crash oracle."""
        if (judgement := result.judgement) is None:
            return
        is_formed = result.reply.kind not in (Raised, Died, Problems) and judgement.kind not in _WITHOUT_RESULT
        oracle = KS if isinstance(claim, Samples) and KS in self.names else self.on_circuits
        if CRASH in self.names:
            yield CRASH, PASSED if is_formed else judgement
        if is_formed and oracle != CRASH:
            yield oracle_of(judgement, self) if judgement.kind else oracle, judgement

    def heard(
        self,
        judgement: Judgement,
    ) -> Judgement:
        """A failure that only an oracle outside the run could report is no pass."""
        if judgement.kind is None or (oracle := oracle_of(judgement, self)) in self.names:
            return judgement
        return Judgement(Verdict.UNDECIDED, message=f"a failure that the {oracle} oracle would report")


ALL_ORACLES = Oracles()


def oracle_of(failure: Judgement, oracles: Oracles = ALL_ORACLES) -> str:
    if failure.kind in _WITHOUT_RESULT:
        return CRASH
    if failure.kind is Kind.DISTRIBUTION and failure.symptom != WRONG_STATE:
        return KS
    is_sampled = failure.kind in WRONG_MEANING and failure.component != CONSTRUCTION
    return KS if oracles.on_circuits == KS and is_sampled else EXACT


def outcomes_of(source: Program, output: Output, keeps: Keeps = Keeps.STATE) -> Tally:
    """The chances of the results and, unless only those are kept, of the qubits at the end. Raises `Undecided`."""
    whole = exact_outcomes(source, output)
    if keeps is Keeps.STATE:
        return whole
    results = Counter[int]()
    for outcome, chance in whole.weights.items():
        results[outcome % (1 << len(source.result_bits))] += chance  # type: ignore[assignment]
    return Tally(results)


class NarrowedExamination(Examination):
    def __init__(self, examiner: Examiner, program: Program, oracles: Oracles, seed: int) -> None:
        self._oracles, self._rng = oracles, np.random.default_rng(seed)
        self._expected: dict[Keeps, Tally] = {}
        super().__init__(examiner, program)
        self.construction = oracles.heard(self.construction)

    def run(self, batch: Sequence[tuple[Settings, Recipe]]) -> Iterator[Result]:
        for result in super().run(batch):
            judgement = result.judgement
            if judgement and judgement.verdict is Verdict.PASS and self._oracles.on_circuits == KS and result.changed:
                judgement = replace(judgement, sampled=True)
            yield replace(result, judgement=judgement and self._oracles.heard(judgement))

    def judge_answer(self, answer: Answer, claim: Claim, settings: Settings) -> Judgement:
        """The building of a circuit is always judged exactly, since a pass must not be blamed for a wrong input."""
        oracle = self._oracles.on_circuits
        if oracle == EXACT or not settings.steps or isinstance(answer, Raised | Died | Problems):
            return super().judge_answer(answer, claim, settings)
        try:
            if oracle == CRASH:
                if isinstance(answer, QasmOutput):
                    self.outputs(answer)  # it must be OpenQASM
                return PASSED
            if type(claim) in (SameCircuit, RoundTrip) and isinstance(answer, CircuitOutput | QasmOutput):
                return self._triaged(answer, claim, settings) if self._is_flagged(answer, claim) else PASSED
            judgement = super().judge_answer(answer, claim, settings)
            is_unseen = judgement.kind in WRONG_MEANING and not self._is_flagged(answer, claim)
            return PASSED if is_unseen else judgement
        except Undecided as reason:
            return Judgement(Verdict.UNDECIDED, message=str(reason))
        except conformance.Nonconforming as broken:
            return broken.judgement

    def _is_flagged(self, answer: Answer, claim: Claim) -> bool:
        """By shots from the input and from the output, as an ideal simulator would give them. Raises `Undecided`."""
        source, keeps, test = self.sources[0], claim.contract.keeps, self._oracles.test
        if not (outputs := self.outputs(answer)) or keeps is Keeps.NOTHING:
            return False
        if keeps not in self._expected:
            self._expected[keeps] = outcomes_of(source, Output(source), keeps)
        sides = outcomes_of(source, outputs[0], keeps), self._expected[keeps]
        return test.flags(*(test.sample(chances, source.num_qubits, self._rng) for chances in sides))

    def _triaged(self, answer: Answer, claim: Claim, settings: Settings) -> Judgement:
        """A flag is a finding only if the circuits do differ in what shots can show."""
        judgement = super().judge_answer(answer, claim, settings)
        is_false = judgement.verdict is Verdict.PASS or judgement.kind in (Kind.GLOBAL_PHASE, Kind.PRECISION)
        return replace(PASSED, symptom=FALSE_ALARM) if is_false else judgement
