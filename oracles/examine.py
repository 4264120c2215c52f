"""Runs cases on a target, and puts every oracle to each result."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from qfuzz.oracles import conformance, crash, distribution, quality
from qfuzz.oracles.claims import Given, claim_of, judge_by_passes, judge_claim, outputs_in
from qfuzz.oracles.equivalence import WIDE_ABOVE, Output
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.reconsider import reconsidered
from qfuzz.oracles.verdict import PASSED, WRONG_MEANING, Judgement, Verdict
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program, per_program
from qfuzz.program.walk import bound, count_ops
from qfuzz.targets.claims import Claim, RelatedCounts, SameCircuit
from qfuzz.targets.client import Reply
from qfuzz.targets.compiler import CONSTRUCTION, Declined, Recipe
from qfuzz.targets.contract import EXACT, Contract
from qfuzz.targets.host.answers import Answer, CircuitOutput, Died, NotRun, Problems, Raised, Traced, Unchanged
from qfuzz.targets.host.effects import UNDONE
from qfuzz.targets.quality.claims import Advice
from qfuzz.targets.settings import Case, Settings
from qfuzz.targets.target import Target

LONG = 200  # operations; a shorter, narrow program is no easier to decide pass by pass
TRACING_LIMIT = 10  # times the limit of one case, as every pass's output is read
_NOT_SAMPLED = Reply.of(NotRun("the program has no distribution to sample"))


@dataclass(frozen=True)
class Result:
    """`judgement` is None where the recipe's guard declined the case."""

    judgement: Judgement | None
    reply: Reply

    @property
    def changed(self) -> bool:
        return self.reply.kind is not Unchanged


@dataclass(frozen=True)
class Examined:
    """One run of one case."""

    judgement: Judgement
    contract: Contract
    reply: Reply
    examination: Examination


class Examiner:
    """`limit` is the CPU time that one case may take."""

    def __init__(self, target: Target, limit: float = 3.0) -> None:
        self.target, self.limit = target, limit

    def open(self, program: Program) -> Examination:
        """Builds the program in the host. Raises `Declined`."""
        return Examination(self, program)

    def judge(self, case: Case) -> Judgement:
        """Raises `Declined`. Where the SDK cannot build the program correctly, that is the judgement."""
        return self.examine(case).judgement

    def examine(self, case: Case) -> Examined:
        """Raises `Declined`."""
        if case.recorded:
            raise Declined("its steps take a circuit and nothing else")
        recipe = self.target.compiler.recipe(case.program, case.settings) if case.settings.steps else None
        examination = self.open(case.program)
        if recipe is None or not examination.is_usable:
            return Examined(examination.construction, EXACT, examination.built, examination)
        (result,) = examination.run([(case.settings, recipe)])
        if result.judgement is None:
            raise Declined(recipe.guard)
        return Examined(result.judgement, recipe.contract, result.reply, examination)


@per_program
def _bound_forms(program: Program) -> list[Program]:
    return [bound(program, values) for values in program.bindings] or [program]


class Examination:
    """One program in one host, to be compiled under many settings."""

    def __init__(self, examiner: Examiner, program: Program) -> None:
        self.target, self.limit, self.program = examiner.target, examiner.limit, program
        self._judged: dict[tuple[bytes, Claim], Judgement] = {}
        (self.built,) = self.target.run(program, [None], self.limit)
        self.sources = _bound_forms(program)
        has_meaning = Feature.FRACTIONAL_POWER not in features_of(program)
        if not has_meaning and self.built.kind is CircuitOutput:
            # Each SDK has its own branch for fractional powers, so it is held to its own reading of them.
            outputs = self.outputs(self.built.answer)
            self.sources = [replace(program, body=output.program.body, bindings=()) for output in outputs]
            has_meaning = all(output.program.num_bits == program.num_bits for output in outputs)
        self._given = Given(self.target, self.limit, program, self.sources if has_meaning else ())
        construction = self.judge_answer(self.built.answer, SameCircuit(EXACT), Settings())
        self.construction = replace(construction, component=CONSTRUCTION)
        # Without a meaning to compare with, the crash and conformance oracles still apply.
        self.is_usable = construction.verdict in (Verdict.PASS, Verdict.UNDECIDED) and self.built.kind is not Died

    def run(self, batch: Sequence[tuple[Settings, Recipe]]) -> Iterator[Result]:
        # A call that runs the program would follow an endless loop for ever.
        runs = [recipe.claim is not None and not isinstance(recipe.claim, RelatedCounts) for _, recipe in batch]
        wanted = [not each or distribution.can_be_sampled(self.sources[0]) for each in runs]
        recipes = [recipe for _, recipe in itertools.compress(batch, wanted)]
        # The whole batch is read first, so that host and oracle do not take turns at the cache.
        replies = iter(list(self.target.run(self.program, recipes, self.limit)))
        for (settings, recipe), was_run in zip(batch, wanted, strict=True):
            reply = next(replies) if was_run else _NOT_SAMPLED
            if (judgement := self._judge_reply(reply, recipe, settings)) and isinstance(recipe.claim, Advice):
                judgement = quality.as_advice(judgement)
            elif judgement:
                judgement, reply = self._worse_than_undone(judgement, recipe, settings) or (judgement, reply)
                from_zero = partial(self._judge_from_zero, reply, recipe, settings)
                judgement = reconsidered(self.target, Case(self.program, settings), judgement, self.limit, from_zero)
            yield Result(judgement, reply)

    def _worse_than_undone(
        self, judgement: Judgement, recipe: Recipe, settings: Settings
    ) -> tuple[Judgement, Reply] | None:
        """A wrong result often leaves a pass's job undone too, and is then the failure to report."""
        if not judgement.symptom.startswith(UNDONE):
            return None
        (reply,) = self.target.run(self.program, [replace(recipe, problems="")], self.limit)
        meaning = self._judge_reply(reply, recipe, settings)
        return (meaning, reply) if meaning and meaning.kind in WRONG_MEANING else None

    def _judge_reply(self, reply: Reply, recipe: Recipe, settings: Settings) -> Judgement | None:
        if reply.kind is Unchanged:
            return PASSED
        if reply.kind is NotRun:
            return None
        claim = claim_of(self.target.compiler, settings, recipe)
        if reply.kind is not CircuitOutput:
            return self.judge_answer(reply.answer, claim, settings)
        if (key := (reply.text, claim)) not in self._judged:
            judgement = self.judge_answer(reply.answer, claim, settings)
            if judgement.verdict is Verdict.UNDECIDED or judgement.sampled:
                judgement = self._judge_by_passes(reply.answer, claim, settings, judgement)
            self._judged[key] = judgement
        return self._judged[key]

    def _judge_by_passes(self, output: Answer, claim: Claim, settings: Settings, whole: Judgement) -> Judgement:
        """For a large compilation that is not decided as a whole. It is run again, with a snapshot after each pass."""
        assert isinstance(output, CircuitOutput)
        is_large = output.qubits > WIDE_ABOVE or count_ops(self.program) > LONG
        if not (is_large and isinstance(claim, SameCircuit) and self._given.sources):
            return whole
        try:
            if (recipe := self.target.compiler.traced(self.program, settings)) is None:
                return whole
            (reply,) = self.target.run(self.program, [replace(recipe, problems="")], TRACING_LIMIT * self.limit)
            snapshots = reply.answer.snapshots if isinstance(reply.answer, Traced) else []
            stages = [(one.name, one.circuit) for one in snapshots if isinstance(one.circuit, CircuitOutput)]
            stages.append((settings.steps[-1].name, output))
            changes = [next(alike) for _, alike in itertools.groupby(stages, lambda stage: stage[1])]
            return judge_by_passes(claim.contract, self._given, changes) if len(changes) > 1 else whole
        except Declined:
            return whole
        except Undecided as reason:
            return whole if whole.sampled else replace(whole, message=f"{reason}: {whole.message}")

    def _judge_from_zero(self, reply: Reply, recipe: Recipe, settings: Settings) -> Judgement | None:
        return self._judge_reply(reply, replace(recipe, contract=replace(recipe.contract, zero_inputs=True)), settings)

    def judge_answer(self, answer: Answer, claim: Claim, settings: Settings) -> Judgement:
        """No call may crash, hang or break a rule of form. Any other result is for the claim to judge."""
        match answer:
            case Raised():
                own_error = conformance.judge_own_error(answer)
                return own_error or crash.judge_exception(answer, self.target.compiler, settings)
            case Died():
                return crash.judge_death(answer, self.limit)
            case Problems(problems):
                return conformance.judge_problems(problems)
            case Traced(outcome):
                return self.judge_answer(outcome, claim, settings)
            case Unchanged():
                return PASSED
        try:
            return judge_claim(claim, self._given, answer)
        except Undecided as reason:
            return Judgement(Verdict.UNDECIDED, message=str(reason))
        except conformance.Nonconforming as broken:
            return broken.judgement

    def outputs(self, answer: Answer) -> list[Output]:
        """The answer's circuit, if it has one, for each binding. Raises `Undecided` and `Nonconforming`."""
        return outputs_in(self.built.answer if isinstance(answer, Unchanged) else answer, self.program)
