"""What a failing case looks like: its circuits drawn, its output, and an input that shows the difference."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from functools import partial

from qfuzz.crashes.reproducer.changes import changes_between, effect_of
from qfuzz.crashes.reproducer.excerpts import assigned_in
from qfuzz.crashes.reproducer.standalone import joined
from qfuzz.oracles.conformance import Nonconforming
from qfuzz.oracles.equivalence import Output, Witness, find_witness
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.limits import CAMPAIGN, Undecided
from qfuzz.oracles.plan import lower
from qfuzz.oracles.verdict import WRONG_MEANING, Judgement, Kind
from qfuzz.program.form import Program
from qfuzz.targets.claims import SameValue
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.host.answers import CircuitOutput, Observed, QasmOutput
from qfuzz.targets.laws.folding import folded
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

LONGEST_DRAWING = 20_000
ATTEMPTS = 12  # at a failure that comes and goes


@dataclass(frozen=True)
class Evidence:
    recipe: Recipe
    before: str = ""
    after: str = ""
    exported: str | None = None  # where the output is OpenQASM
    source: Program | None = None  # bound, as the oracle compared it
    output: Output | None = None
    witness: Witness | None = None
    unmoved: bool = False  # the output has the input's own qubits, and no layout could move them
    comparable: bool = False  # see `ProofWords`
    distance: float | None = None  # in this run; a baseline stores none
    changes: str = ""
    effect: str = ""

    @property
    def zeroed(self) -> set[int]:
        assert self.source is not None
        return (
            set(range(self.source.num_qubits))
            if self.recipe.contract.zero_inputs
            else lower(self.source.body, CAMPAIGN).zeroed
        )

    @property
    def is_unitary(self) -> bool:
        assert self.source is not None and self.output is not None
        return all(lower(program.body, CAMPAIGN).is_unitary for program in (self.source, self.output.program))


def drawing(target: Target, source: str, name: str, limit: float = 30) -> str:
    shown = str(target.value_of(source, f"{name} if isinstance({name}, str) else draw({name})", limit) or "")
    return shown[:LONGEST_DRAWING] + "…" * (len(shown) > LONGEST_DRAWING)


def gather_evidence(examiner: Examiner, case: Case, failure: Judgement) -> Evidence:
    """Only a run that shows the failure is evidence: a proof written from a sound one would "confirm" its rounding."""
    target = examiner.target
    recipe = folded(target.compiler.recipe(case.program, case.settings)) if case.settings.steps else Recipe("", EXACT)
    if isinstance(recipe.claim, SameValue) and not recipe.claim.reads_circuit:
        return Evidence(recipe)
    build, draw = target.render(case.program), partial(drawing, target, limit=examiner.limit)
    if failure.kind not in WRONG_MEANING | {Kind.INVALID_OUTPUT}:
        return Evidence(recipe, draw(build, "circuit") if case.settings.steps else "")
    examination = examiner.open(case.program)
    answer = examination.built.answer
    if case.settings.steps:
        for _ in range(ATTEMPTS):
            (result,) = examination.run([(case.settings, recipe)])
            if result.judgement and result.judgement.same_failure(failure):
                break
        else:
            return Evidence(recipe, draw(build, "circuit"))
        answer, failure = result.reply.answer, result.judgement
    after = draw(f"{build}\n{recipe.source}", "compiled") if recipe.source else ""
    exported = answer.qasm if isinstance(answer, QasmOutput) else None
    evidence = Evidence(recipe, draw(build, "circuit"), after, exported, distance=failure.distance)
    if failure.kind in WRONG_MEANING and isinstance(answer, CircuitOutput | QasmOutput | Observed):
        with contextlib.suppress(Undecided, Nonconforming):
            source, output = examination.sources[0], examination.outputs(answer)[0]
            evidence = replace(
                evidence, source=source, output=output, witness=find_witness(source, output, recipe.contract)
            )
            built = examination.outputs(examination.built.answer)[0] if recipe.source else Output(source)
            is_silent = failure.kind in (Kind.MISCOMPILE, Kind.ROUNDTRIP) and bool(recipe.source)
            effect = effect_of(built, output) if is_silent else ""
            evidence = replace(evidence, changes=changes_between(built, output), effect=effect)
            return _with_placement(examiner, case, evidence)
    return evidence


def _with_placement(examiner: Examiner, case: Case, evidence: Evidence) -> Evidence:
    """On a device with couplings, a right output may have another layout than this one."""
    assert evidence.source is not None and evidence.output is not None
    words, recipe, device = examiner.target.compiler.proof_words, evidence.recipe, case.settings.device
    if not recipe.source:
        return replace(evidence, comparable=True)
    if words is None or (device and device.edges is not None):
        return evidence
    work = joined(recipe.source, recipe.layout, recipe.reload if evidence.exported is not None else "")
    defaults = (
        "initial = qubits" * ("initial" not in assigned_in(work)),
        "final = initial" * ("final" not in assigned_in(work)),
    )
    # Where qubits go by their numbers, equal qubits are not enough.
    in_order = words.comparable if words.clbits else "True"
    tests = f"[list(initial) == list(final) == list(qubits) and {in_order}, bool({words.comparable})]"
    source = joined(examiner.target.render(case.program), work, *defaults)
    unmoved, comparable = examiner.target.value_of(source, tests, examiner.limit) or (False, False)
    is_as_wide = evidence.output.program.num_qubits == evidence.source.num_qubits
    return replace(evidence, unmoved=unmoved, comparable=comparable and is_as_wide)
