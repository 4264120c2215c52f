"""Faults that show in many steps and are those of none, so that no one step's trigger can explain them."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Finding
from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.trigger.needs import Need, Trigger
from qfuzz.oracles.verdict import WRONG_MEANING
from qfuzz.targets.settings import Case
from qfuzz.targets.steps.steadiness import UNSTEADY, traced_repeatedly


def with_culprit(finding: Finding, trial: Trial) -> Finding | None:
    """The reduced finding, blamed on such a fault if the host shows it at work."""
    if finding.judgement.symptom == UNSTEADY and (name := _unsteady_pass(finding.case, trial)):
        finding = replace(finding, component=name, trigger=None)
    elif finding.kind in WRONG_MEANING and (name := _binding_fault(finding.case, trial)):
        finding = replace(finding, component=name, shape="symbols", trigger=Trigger((Need("symbol"),)))
    else:
        return None
    return replace(finding, id=bucket.finding_id(finding.compiler, finding.judgement, name, finding.shape))


def _unsteady_pass(case: Case, trial: Trial) -> str | None:
    """The first pass in a preset that gives two results for one input."""
    target, fingerprint = trial.target, getattr(trial.target.compiler, "fingerprint", "")
    if not fingerprint or (recipe := target.compiler.traced(case.program, case.settings)) is None:
        return None
    source = target.render(case.program) + "\n" + traced_repeatedly(recipe.source, fingerprint)
    return target.value_of(source, "unsteady", 5 * trial.examiner.limit)


def _binding_fault(case: Case, trial: Trial) -> str | None:
    target, bindings = trial.target, [dict(values) for values in case.program.bindings]
    for name, function in target.compiler.binding_faults.items() if bindings else ():
        source = f"{target.render(case.program)}\n{target.compiler.recipe(case.program, case.settings).source}"
        if target.value_of(source, f"{function}(compiled, {bindings!r})", trial.examiner.limit):
            return name
    return None
