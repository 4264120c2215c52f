"""The oracle of each claim. All have the signature of `judge_claim`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, singledispatch

import numpy as np

from qfuzz.oracles import conformance, distribution, stepwise
from qfuzz.oracles.allowance import thresholds
from qfuzz.oracles.equivalence import Comparison, Output, compare
from qfuzz.oracles.formulas import reading_for
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.symbols import is_smooth
from qfuzz.oracles.verdict import PASSED, Judgement, Kind, Verdict
from qfuzz.program import codec
from qfuzz.program.form import Program
from qfuzz.targets.claims import (
    Claim,
    DocumentedResult,
    RelatedCounts,
    RoundTrip,
    SameCircuit,
    SameState,
    SameValue,
    Samples,
)
from qfuzz.targets.compiler import Compiler, Recipe
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.host.answers import Answer, CircuitOutput, Observed, QasmOutput, UnreadableOutput
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target

RESAMPLING_LIMIT = 10  # times the limit of one case


@dataclass(frozen=True)
class Given:
    """What the calls were given, and where they ran.

    `sources` holds the program's meaning for each binding of its symbols, and is empty where that is not known.
    """

    target: Target
    limit: float
    program: Program
    sources: Sequence[Program]


def claim_of(compiler: Compiler, settings: Settings, recipe: Recipe) -> Claim:
    if recipe.claim is not None:
        return recipe.claim
    if recipe.contract.keeps is Keeps.NOTHING:
        return DocumentedResult(recipe.contract)
    last = compiler.subjects.get(settings.steps[-1].name) if settings.steps else None
    if last is not None and last.category == "format":
        return RoundTrip(recipe.contract, alone=len(settings.steps) == 1)
    return SameCircuit(recipe.contract)


def outputs_in(answer: Answer, program: Program) -> list[Output]:
    """Raises `Undecided` and `Nonconforming`."""
    match answer:
        case CircuitOutput(bodies, qubits, bits, final):
            return [Output(Program.of(qubits, codec.decode_block(body), bits), tuple(final)) for body in bodies]
        case QasmOutput():
            return conformance.read_exported(answer, program)
        case Observed(circuit):
            return outputs_in(circuit, program)
    return []


@singledispatch
def judge_claim(claim: Claim, given: Given, answer: Answer) -> Judgement:
    """Raises `Undecided` and `Nonconforming`."""
    raise NotImplementedError(f"{type(claim).__name__} has no oracle")


@judge_claim.register
def _documented_result(claim: DocumentedResult | SameValue, given: Given, answer: Answer) -> Judgement:
    return PASSED  # the host has found no problem


@judge_claim.register
def _same_circuit(claim: SameCircuit, given: Given, answer: Answer) -> Judgement:
    return _judge_circuits(claim.contract, given, answer)[0]


@judge_claim.register
def _round_trip(claim: RoundTrip, given: Given, answer: Answer) -> Judgement:
    judgement, output = _judge_circuits(claim.contract, given, answer)
    if judgement.verdict is Verdict.PASS and claim.alone:
        delays = conformance.judge_delays(given.program, output.program)
        return delays if delays.kind else judgement
    return replace(judgement, kind=Kind.ROUNDTRIP) if judgement.kind is Kind.MISCOMPILE else judgement


@judge_claim.register
def _same_state(claim: SameState, given: Given, answer: Answer) -> Judgement:
    """A fault that the exact oracle sees in the circuit is the compiler's; only without one is the simulator judged."""
    judgement, output = _judge_circuits(claim.contract, given, answer)
    if judgement.verdict is not Verdict.PASS or not isinstance(answer, Observed):
        return judgement
    return distribution.judge_state(output, np.array(answer.results[0]).view(complex))


@judge_claim.register
def _samples(claim: Samples, given: Given, answer: Answer) -> Judgement:
    judgement, output = _judge_circuits(claim.contract, given, answer)
    if judgement.verdict is not Verdict.PASS or not isinstance(answer, Observed):
        return judgement

    source = given.sources[0]
    error = thresholds(source, claim.contract).right
    return distribution.judge_counts(source, output, answer.results, partial(_again, claim, given, answer), error)


@judge_claim.register
def _related_counts(claim: RelatedCounts, given: Given, answer: Answer) -> Judgement:
    if not isinstance(answer, Observed):
        raise Undecided("qfuzz cannot read the output")
    program, again = given.program, partial(_again, claim, given, answer)
    error = thresholds(program, claim.contract).right
    judgement = distribution.judge_counts(program, Output(program), answer.results, again, error)
    return replace(judgement, component=claim.blamed) if judgement.kind else replace(judgement, sampled=True)


def _again(claim: Samples, given: Given, answer: Observed, shots: int) -> list[distribution.Counts]:
    fresh = claim.afresh(shots)
    recipe = Recipe(fresh.source, fresh.contract, claim=fresh)
    (reply,) = given.target.run(given.program, [recipe], RESAMPLING_LIMIT * given.limit)
    if not isinstance(reply.answer, Observed) or reply.answer.circuit != answer.circuit:
        raise Undecided("a second run gave no counts for the same circuit")
    return reply.answer.results


def _judge_circuits(contract: Contract, given: Given, answer: Answer) -> tuple[Judgement, Output]:
    """The worst judgement of any binding, and the output for the first."""
    if isinstance(answer, UnreadableOutput):
        raise Undecided(f"qfuzz cannot read the output: {answer.reason}")
    if not given.sources:
        raise Undecided("the SDK's reading of a fractional power is not known")
    outputs = outputs_in(answer, given.program)
    try:
        judgements = [
            judge_meaning(*pair, contract, given.program) for pair in zip(given.sources, outputs, strict=True)
        ]
    except Undecided:
        conformance.require_finite(given.program, outputs[0].program)
        raise
    return _worst(judgements), outputs[0]


def judge_by_passes(contract: Contract, given: Given, stages: Sequence[tuple[str, Answer]]) -> Judgement:
    """`stages` has each pass with its output, and ends with the compilation's. Raises `Undecided`."""
    names, outputs = [name for name, _ in stages], [outputs_in(answer, given.program) for _, answer in stages]
    judgements = []
    for source, own in zip(given.sources, zip(*outputs, strict=True), strict=True):
        tolerance = thresholds(source, contract).right
        result, guilty = stepwise.follow(source, list(zip(names, own, strict=True)), contract, tolerance)
        judgements.append(replace(_judge_comparison(result, source, contract, given.program), component=guilty))
    return _worst(judgements)


def _worst(judgements: Sequence[Judgement]) -> Judgement:
    failures = [judgement for judgement in judgements if judgement.kind]
    weakest = max(judgements, key=lambda judgement: (judgement.verdict is Verdict.UNDECIDED, judgement.sampled))
    return min(failures, key=lambda judgement: list(Kind).index(judgement.kind), default=weakest)  # type: ignore[arg-type]


def judge_meaning(source: Program, output: Output, contract: Contract, program: Program) -> Judgement:
    limits = thresholds(source, contract)
    reading = reading_for(source, output, contract, limits.excusable)
    result = compare(reading, output, contract, enough=limits.wrong, tolerance=limits.right)
    return _judge_comparison(result, source, contract, program)


def _judge_comparison(result: Comparison, source: Program, contract: Contract, program: Program) -> Judgement:
    limits = thresholds(source, contract)
    allowed, wrong = limits.excusable, limits.wrong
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
    is_proved = result.proved and (not program.bindings or is_smooth(program))
    return PASSED if is_proved else Judgement(Verdict.PASS, sampled=True)
