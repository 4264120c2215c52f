"""The proofs of each claim: what follows the building of the circuit in a reproducer."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import singledispatch

from qfuzz.crashes.reproducer import excerpts, proofs
from qfuzz.crashes.reproducer.evidence import Evidence
from qfuzz.crashes.reproducer.short import Proof, short_proofs, simulator_proofs
from qfuzz.crashes.reproducer.standalone import joined
from qfuzz.crashes.reproducer.wide_proof import wide_proof
from qfuzz.oracles.conformance import CHANGED_DELAYS
from qfuzz.oracles.distribution import SIMULATOR_ERROR
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.claims import Claim, RoundTrip, SameState, SameValue, Samples
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

LONGEST_LITERAL = 200
_BRANCHES = 'simulate(simulated, wires, product_state("0" * len(wires)))'
_STATES_DIFFER = f"""\
((_, expected),) = {_BRANCHES}  # by the SDK's own gate matrices
print("expected:", expected.ravel().round(3), "simulated:", state.round(3), sep="\\n")
distance = distance_up_to_phase(expected.ravel(), state)
print(f"distance: {{distance:.3g}}")
sys.exit(0 if distance <= {SIMULATOR_ERROR / 2:g} else 1)"""
_CLOSE = "np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol={:g})"
_VALUES_DIFFER = 'print("expected:", expected, "actual:", actual, sep="\\n")\nsys.exit(0 if {} else 1)'
_EXACT_CHANCES = f"""\
exact = outcome_chances({_BRANCHES}, wires, *measured)  # by the SDK's own gate matrices
expected = lambda seed: exact"""


@dataclass(frozen=True)
class Broken:
    """A case whose claim does not hold."""

    target: Target
    case: Case
    failure: Judgement
    evidence: Evidence


@singledispatch
def proofs_of(claim: Claim, broken: Broken) -> Iterator[Proof]:
    """The plainest comes first. Every claim holds the compiled circuit to its contract, as these do."""
    return _of_circuit(broken.target, broken.case, broken.failure, broken.evidence)


@proofs_of.register
def _round_trip(claim: RoundTrip, broken: Broken) -> Iterator[Proof]:
    if broken.failure.symptom != CHANGED_DELAYS or broken.evidence.exported is not None:
        yield from proofs_of(Claim(claim.contract), broken)
        return
    # An SDK's own equality may overlook the unit, which its drawing shows.
    for same in ("compiled == circuit", "str(compiled) == str(circuit)"):
        closing = f"print(circuit, compiled, sep='\\n')\nsys.exit(0 if {same} else 1)"
        yield Proof([broken.evidence.recipe.source, closing])


@proofs_of.register
def _same_value(claim: SameValue, broken: Broken) -> Iterator[Proof]:
    """The short proofs state a small value outright, where working it out takes helpers, and compare plainly."""
    source, target = broken.evidence.recipe.source, broken.target
    general = f"agree(actual, expected, {claim.allowed})"
    meaning, tests = claim.meaning, [_CLOSE.format(claim.tolerance)] * claim.phase
    if any(target.imports.get(name, "").startswith("from qfuzz.") for name in re.findall(r"\w+", meaning)):
        building = target.render(broken.case.program) * claim.reads_circuit
        literal = target.value_of(joined(building, meaning), "repr(as_literal(expected))") or ""
        if 0 < len(literal) <= LONGEST_LITERAL:
            meaning, tests = f"expected = {literal}", [*tests, "actual == expected" if "." not in literal else general]
    for test in tests:
        closing, work = _VALUES_DIFFER.format(test), joined(meaning, source)
        yield Proof([work, closing], control=[work, "actual = expected", closing], needs_general=True)
    yield Proof([joined(claim.meaning, source), _VALUES_DIFFER.format(general)])


@proofs_of.register
def _same_state(claim: SameState, broken: Broken) -> Iterator[Proof]:
    if broken.failure.kind is Kind.DISTRIBUTION:
        yield from simulator_proofs(broken.target, broken.case)
        yield Proof([broken.evidence.recipe.source, _STATES_DIFFER])
    else:
        yield from proofs_of(Claim(claim.contract), broken)


@proofs_of.register
def _samples(claim: Samples, broken: Broken) -> Iterator[Proof]:
    if broken.failure.kind is not Kind.DISTRIBUTION:
        yield from proofs_of(Claim(claim.contract), broken)
        return
    yield from simulator_proofs(broken.target, broken.case)
    shots = 2 * (broken.failure.shots or claim.shots)
    closing = joined(
        f"expected = lambda seed: shares(sample(*source, {shots}, seed))" if claim.against_source else _EXACT_CHANCES,
        f"actual = lambda seed: shares(sample(simulated, *measured, {shots}, seed))",
        f"sys.exit(1 if counts_differ(actual, expected, {shots}, tolerance={SIMULATOR_ERROR:g}) else 0)",
    )
    yield Proof([claim.setup, closing])


def _of_circuit(target: Target, case: Case, failure: Judgement, evidence: Evidence) -> Iterator[Proof]:
    recipe = evidence.recipe
    work = joined(recipe.source, recipe.layout)
    if (wide := wide_proof(target, case, failure, evidence)) is not None:
        yield Proof([wide])
    elif not recipe.source:
        for twin, same, independent in proofs.twins(target, case.program, evidence.source) if evidence.source else ():
            for short in short_proofs(target, case, failure, evidence, twin, same):
                yield replace(short, independent=independent)
            yield Proof([twin, proofs.meaning(case.program, failure, evidence)], independent)
    elif evidence.exported is not None:
        shown = [joined(recipe.source, "print(qasm_text := compiled)")]
        by_text = proofs.same_text(evidence.exported, failure)
        if recipe.reload and failure.symptom != CHANGED_DELAYS:
            if failure.kind is Kind.INVALID_OUTPUT:
                words = target.compiler.proof_words
                reload = excerpts.plainly(recipe.reload, words.shorthands if words else ())
                loading = excerpts.loading_alone(recipe.layout, reload)
                yield Proof([*shown, proofs.does_not_load(loading, by_text)])
            elif evidence.source is not None:
                yield from short_proofs(target, case, failure, evidence, joined(recipe.source, "print(compiled)"))
                loading = proofs.loads(joined(recipe.layout, recipe.reload), by_text)
                yield Proof([*shown, loading, proofs.meaning(case.program, failure, evidence)])
        yield Proof([*shown, by_text], independent=False)
    elif failure.kind is Kind.INVALID_OUTPUT:
        yield from (Proof([work, rule]) for rule in proofs.broken_rules(recipe, failure))
    elif evidence.source is not None:
        yield from short_proofs(target, case, failure, evidence, work)
        closing = joined(target.compiler.as_judged(case.program), proofs.meaning(case.program, failure, evidence))
        yield Proof([work, closing])
        restored = "circuit = untouched  # the input has been changed as well"
        yield Proof([f"untouched = pickle.loads(pickle.dumps(circuit))\n{work}\n{restored}", closing])
