"""Runs cases on a target, and puts every oracle to each result."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from qfuzz.oracles import conformance, crash, distribution
from qfuzz.oracles.allowance import thresholds
from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.formulas import reading_for
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.reconsider import reconsidered
from qfuzz.oracles.symbols import is_smooth
from qfuzz.oracles.verdict import PASSED, Judgement, Kind, Verdict
from qfuzz.program import codec
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program, per_program
from qfuzz.program.walk import bound
from qfuzz.targets.client import Reply
from qfuzz.targets.compiler import CONSTRUCTION, Declined, Recipe
from qfuzz.targets.contract import EXACT, Contract, Keeps
from qfuzz.targets.settings import Case, Settings
from qfuzz.targets.simulators.base import with_fresh_samples
from qfuzz.targets.target import Target

UNCHANGED = b'{"unchanged": true}'
_NOT_SAMPLED = Reply(b'{"declined": "the program has no distribution to sample"}', 0.0, 0.0)
RESAMPLING_LIMIT = 10  # times the limit of one case


@dataclass(frozen=True)
class Result:
    """`judgement` is None where the recipe's guard declined the case."""

    judgement: Judgement | None
    reply: Reply

    @property
    def changed(self) -> bool:
        return self.reply.text != UNCHANGED


class Examiner:
    """`limit` is the CPU time that one case may take."""

    def __init__(self, target: Target, limit: float = 3.0) -> None:
        self.target, self.limit = target, limit

    def open(self, program: Program) -> Examination:
        """Builds the program in the host. Raises `Declined`."""
        return Examination(self, program)

    def judge(self, case: Case) -> Judgement:
        """Raises `Declined`. Where the SDK cannot build the program correctly, that is the judgement."""
        recipe = self.target.compiler.recipe(case.program, case.settings) if case.settings.steps else None
        examination = self.open(case.program)
        if recipe is None or not examination.is_usable:
            return examination.construction
        (result,) = examination.run([(case.settings, recipe)])
        if result.judgement is None:
            raise Declined(recipe.guard)
        return result.judgement


@per_program
def _bound_forms(program: Program) -> list[Program]:
    return [bound(program, values) for values in program.bindings] or [program]


class Examination:
    """One program in one host, to be compiled under many settings."""

    def __init__(self, examiner: Examiner, program: Program) -> None:
        self.target, self.limit, self.program = examiner.target, examiner.limit, program
        self.sources = _bound_forms(program)
        self._judged: dict[tuple[bytes, Contract, bool], Judgement] = {}
        (self.built,) = self.target.run(program, [None], self.limit)
        answer = self.built.value
        self._own_reading = Feature.FRACTIONAL_POWER in features_of(program)
        if self._own_reading and "bodies" in answer:
            # Each SDK has its own branch for fractional powers, so it is held to its own reading of them.
            outputs = self.outputs(answer)
            self.sources = [replace(program, body=output.program.body, bindings=()) for output in outputs]
            self._own_reading = any(output.program.num_bits != program.num_bits for output in outputs)
        construction = self.judge_answer(answer, EXACT, Settings())
        self.construction = replace(construction, component=CONSTRUCTION)
        # Without a meaning to compare with, the crash and conformance oracles still apply.
        self.is_usable = construction.verdict in (Verdict.PASS, Verdict.UNDECIDED) and "died" not in answer

    def run(self, batch: Sequence[tuple[Settings, Recipe]]) -> Iterator[Result]:
        # The whole batch is read first, so that host and oracle do not take turns at the cache.
        wanted = [
            self._category(settings) != "simulator" or distribution.can_be_sampled(self.sources[0])
            for settings, _ in batch
        ]
        recipes = [recipe for _, recipe in itertools.compress(batch, wanted)]
        replies = iter(list(self.target.run(self.program, recipes, self.limit)))
        for (settings, recipe), was_run in zip(batch, wanted, strict=True):
            reply = next(replies) if was_run else _NOT_SAMPLED
            if judgement := self._judge_reply(reply, recipe.contract, settings):
                from_zero = partial(self._judge_reply, reply, replace(recipe.contract, zero_inputs=True), settings)
                judgement = reconsidered(self.target, Case(self.program, settings), judgement, self.limit, from_zero)
            yield Result(judgement, reply)

    def _judge_reply(self, reply: Reply, contract: Contract, settings: Settings) -> Judgement | None:
        if reply.text == UNCHANGED:
            return PASSED
        if reply.text.startswith(b'{"declined"'):
            return None
        if reply.text.startswith(b'{"observed"'):
            return self._judge_simulation(reply.value, contract, settings)
        if not reply.text.startswith(b'{"bodies"'):
            return self.judge_answer(reply.value, contract, settings)
        key = reply.text, contract, self._is_round_trip(settings)
        if key not in self._judged:
            self._judged[key] = self.judge_answer(reply.value, contract, settings)
        return self._judged[key]

    def _category(self, settings: Settings) -> str | None:
        last = self.target.compiler.subjects.get(settings.steps[-1].name) if settings.steps else None
        return last.category if last else None

    def _is_round_trip(self, settings: Settings) -> bool:
        return self._category(settings) == "format"

    def _judge_simulation(self, answer: dict[str, Any], contract: Contract, settings: Settings) -> Judgement:
        """A fault that the exact oracle sees in the circuit is the compiler's; only then is the simulator judged."""
        judgement = self.judge_answer(answer, contract, settings)
        if judgement.verdict is not Verdict.PASS:
            return judgement

        def again(shots: int) -> dict[str, Any]:
            recipe = self.target.compiler.recipe(self.program, with_fresh_samples(settings, shots))
            (reply,) = self.target.run(self.program, [recipe], RESAMPLING_LIMIT * self.limit)
            fresh = reply.value
            if "observed" not in fresh or (fresh["bodies"], fresh["final"]) != (answer["bodies"], answer["final"]):
                raise Undecided("a second run gave no counts for the same circuit")
            return fresh["observed"]

        source, output = self.sources[0], self.outputs(answer)[0]
        try:
            error = thresholds(source, contract).right
            return distribution.judge_observed(source, output, answer["observed"], again, error)
        except Undecided as reason:
            return Judgement(Verdict.UNDECIDED, message=str(reason))

    def judge_answer(self, answer: dict[str, Any], contract: Contract, settings: Settings) -> Judgement:
        if "raised" in answer and (own_error := conformance.judge_own_error(answer["raised"])):
            return own_error
        if "raised" in answer:
            return crash.judge_exception(answer["raised"], self.target.compiler, settings)
        if "died" in answer:
            return crash.judge_death(answer["died"], answer["output"], self.limit)
        if answer.get("problems"):
            return conformance.judge_problems(answer["problems"])
        if "unchanged" in answer or contract.keeps is Keeps.NOTHING:
            return PASSED
        try:
            if "unreadable" in answer:
                raise Undecided(f"qfuzz cannot read the output: {answer['unreadable']}")
            if self._own_reading:
                raise Undecided("the SDK's reading of a fractional power is not known")
            outputs = self.outputs(answer)
            judgements = [self._judge_meaning(*pair, contract) for pair in zip(self.sources, outputs, strict=True)]
        except Undecided as reason:
            return Judgement(Verdict.UNDECIDED, message=str(reason))
        except conformance.Nonconforming as broken:
            return broken.judgement
        failures = [judgement for judgement in judgements if judgement.kind]
        weakest = max(judgements, key=lambda judgement: (judgement.verdict is Verdict.UNDECIDED, judgement.sampled))
        worst = min(failures, key=lambda judgement: list(Kind).index(judgement.kind), default=weakest)  # type: ignore[arg-type]
        if not self._is_round_trip(settings):
            return worst
        if worst.verdict is Verdict.PASS and len(settings.steps) == 1:
            delays = conformance.judge_delays(self.program, outputs[0].program)
            return delays if delays.kind else worst
        return replace(worst, kind=Kind.ROUNDTRIP) if worst.kind is Kind.MISCOMPILE else worst

    def outputs(self, answer: dict[str, Any]) -> list[Output]:
        """What the host answered, for each binding of the symbols."""
        if "qasm" in answer:
            return conformance.read_exported(answer, self.program)
        return [
            Output(Program.of(answer["qubits"], codec.decode_block(body), answer["bits"]), tuple(answer["final"]))
            for body in answer["bodies"]
        ]

    def _judge_meaning(self, source: Program, output: Output, contract: Contract) -> Judgement:
        limits = thresholds(source, contract)
        allowed, wrong = limits.excusable, limits.wrong
        source = reading_for(source, output, contract, allowed)
        result = compare(source, output, contract, enough=wrong, tolerance=limits.right)
        distance = result.distance - result.slack
        if not distance <= allowed:  # NaN fails too
            kind = Kind.PRECISION if distance <= wrong else Kind.MISCOMPILE
            message = f"the output differs from the input by {distance:.3g}"
            return Judgement(Verdict.FAIL, kind, message, distance=distance if math.isfinite(distance) else 2.0)
        if contract.phase and result.phase is not None and abs(result.phase) > wrong:
            message = f"the output has an extra global phase of {result.phase / math.pi:.4g}π"
            return Judgement(Verdict.FAIL, Kind.GLOBAL_PHASE, message, distance=abs(result.phase))
        if contract.phase and result.phase is not None and abs(result.phase) > allowed:
            message = f"the output's global phase is off by {result.phase:.3g}"
            return Judgement(Verdict.FAIL, Kind.PRECISION, message, "phase", distance=abs(result.phase))
        if (error := max(distance, abs(result.phase or 0) * contract.phase)) > limits.right:
            message = f"an error of {error:.3g} may be the compiler's own approximation, or a small fault"
            return Judgement(Verdict.UNDECIDED, message=message)
        # Symbols take a few values only, which settles the rest where angles depend on them smoothly.
        is_proved = result.proved and (not self.program.bindings or is_smooth(self.program))
        return PASSED if is_proved else Judgement(Verdict.PASS, sampled=True)
