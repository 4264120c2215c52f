"""A finding as a bug report in its project's form, and as a regression test."""

from __future__ import annotations

import re

from qfuzz.crashes.description import title_of
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.text import code_block, code_span, without_local_paths
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.compiler import Compiler

# What the component does, and what it should do.
_WORDING = {
    Kind.MISCOMPILE: ("changes the meaning of a circuit", "The output should do what the input does."),
    Kind.CRASH: ("crashes", "It should handle this circuit, or refuse it with an error that says why."),
    Kind.HANG: ("does not finish", "It should finish promptly on so small a circuit, or refuse it."),
    Kind.INVALID_OUTPUT: ("gives invalid output", "The output should be well formed, and keep to what was asked for."),
    Kind.ROUNDTRIP: ("does not keep a circuit as it was", "The circuit should mean the same in both forms."),
    Kind.GLOBAL_PHASE: ("changes the global phase", "The matrix should stay the same, global phase included."),
    Kind.DISTRIBUTION: ("gives wrong results", "The results should follow the circuit's exact distribution."),
    Kind.PRECISION: ("loses precision", "The output should match the input up to rounding."),
    Kind.UNEXPECTED_REFUSAL: ("refuses a valid circuit", "It should handle this circuit, or document the limit."),
    Kind.QUALITY: ("does worse than before", "It should do at least as well as the earlier version."),
}

REGRESSION_TEST = '''\
"""Fails while the bug that repro.py shows is there."""

import subprocess
import sys
from pathlib import Path


def test_{name}():
    script = Path(__file__).with_name("repro.py")
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
'''


def in_words(failure: Judgement) -> str:
    """Without qfuzz's distance, which would puzzle beside the one that a script measures in its own way."""
    return re.sub(r"(?<=differs from the input) by \S+$", "", without_local_paths(failure.message))


def expectation_of(finding: Finding) -> str:
    return _WORDING[finding.kind][1]


def remarks_on(finding: Finding) -> list[str]:
    """What a reader must know beyond the message. None of it comes from the compiler."""
    remarks = []
    if finding.outcome is Outcome.FLAKY and not finding.script:
        remarks.append("No script shows it, so it may not be the compiler's fault.")
    elif finding.hit_rate < 1:
        remarks.append(f"It comes and goes: about {finding.hit_rate:.0%} of the tries show it.")
    if finding.history and finding.outcome is not Outcome.UNTRIAGED:  # until triage, all of it is kept just in case
        remarks.append("It shows only after an earlier compilation in the same process, which the script includes.")
    if not finding.independent:
        remarks.append("The SDK cannot show this by itself, so the script holds the text or matrix to check by eye.")
    return remarks


def bug_report(finding: Finding, compiler: Compiler, printed: str) -> str:
    """Markdown. Every word from the compiler or the program stands inside code, where nothing is markup."""
    versions, happening, reproducing, expecting = compiler.report_fields
    summary = [f"{code_span(title_of(finding))}: {code_span(in_words(finding.judgement))}.", *remarks_on(finding)]
    what = [" ".join(summary)]
    if finding.case.settings.steps:
        what.append(f"Settings: {code_span(without_local_paths(finding.case.settings.describe()))}")
    for heading, drawing in (("Input:", finding.before), ("Output:", finding.after)):
        what += [heading, code_block(without_local_paths(drawing))] if drawing.strip() else []
    if finding.witness:
        what.append(f"The two differ on the input state {code_span(finding.witness)}.")
    printed = without_local_paths(printed)
    sections = [
        (versions, ["\n".join(f"- {name}: {code_span(value)}" for name, value in finding.environment.items())]),
        (happening, what),
        (reproducing, [code_block(finding.script, "python"), "It prints this, and exits 1:", code_block(printed)]),
        (expecting, [expectation_of(finding)]),
    ]
    parts = [f"# {code_span(title_of(finding))}"]
    for index, (heading, paragraphs) in enumerate(sections):
        repeated = any(heading == earlier for earlier, _ in sections[:index])
        parts += paragraphs if repeated or not heading else [f"### {heading}", *paragraphs]
    return "\n\n".join(parts) + "\n"
