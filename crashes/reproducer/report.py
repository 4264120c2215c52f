"""A finding as a bug report in its project's form, and as a regression test."""

from __future__ import annotations

import re

from qfuzz.crashes.description import title_of
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.text import code_block, code_span, without_local_paths
from qfuzz.oracles.crash import UNDER
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.compiler import Compiler

_EXPECTED = {
    Kind.MISCOMPILE: "The output should do what the input does.",
    Kind.CRASH: "It should handle this circuit, or refuse it with an error that says why.",
    Kind.HANG: "It should finish promptly on so small a circuit, or refuse it.",
    Kind.INVALID_OUTPUT: "The output should be well formed, and keep to what was asked for.",
    Kind.ROUNDTRIP: "The circuit should mean the same in both forms.",
    Kind.GLOBAL_PHASE: "The matrix should stay the same, global phase included.",
    Kind.DISTRIBUTION: "The results should follow the circuit's exact distribution.",
    Kind.WRONG_VALUE: "The value should be the one that the script works out in plain Python.",
    Kind.PRECISION: "The output should match the input up to rounding.",
    Kind.UNEXPECTED_REFUSAL: "It should handle this circuit, or document the limit.",
    Kind.QUALITY: "It should do about as well as what it is compared with.",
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


def site_of(finding: Finding) -> str:
    """Where the compiler failed: the place of a panic, or else its innermost frame, with the line if a script ran."""
    if panic := re.search(r"panicked at (\S+?):?$", finding.note, re.MULTILINE):
        return panic[1]
    site = finding.judgement.site
    module, _, function = re.split(f"#|{UNDER}", site)[0].rpartition(".")
    frames = re.findall(r'File "(.*)", line (\d+), in (\S+)', finding.note)
    lines = [f"{path}:{line} in {name}" for path, line, name in frames if name == function and path != "repro.py"]
    return lines[-1] if module and lines else site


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
    printed = without_local_paths(printed).strip()
    # The traceback of an error says no more at the top than its last line and its place.
    is_error = finding.kind in (Kind.CRASH, Kind.UNEXPECTED_REFUSAL, Kind.HANG)
    actual = [f"Actual: {code_span(in_words(finding.judgement))}"]
    if site := site_of(finding):
        actual[0] += f", at {code_span(without_local_paths(site))}"
    if printed and not is_error:
        actual = ["Actual, as the script below prints it:", code_block(printed)]
    if finding.changes:
        actual += ["From the input (-) to the output (+):", code_block(finding.changes, "diff")]
    elif finding.kind is Kind.INVALID_OUTPUT and finding.after.strip() not in printed:
        actual += ["The output:", code_block(without_local_paths(finding.after))]
    packages = [
        f"- {name}: {code_span(value)}" for name, value in finding.environment.items() if _matters(name, finding)
    ]
    packages += [f"- Releases: {code_span(finding.bisected)}"] * bool(finding.bisected)
    trace = ["It prints this, and exits 1:", code_block(printed)] * (is_error and bool(printed))
    sections = [
        (expecting, [f"Expected: {_EXPECTED[finding.kind]}"]),
        (happening, [*actual, *remarks_on(finding)]),
        (reproducing, [code_block(finding.script, "python"), *trace]),
        (versions, ["\n".join(packages)]),
    ]
    parts = [f"# {code_span(title_of(finding))}"]
    for index, (heading, paragraphs) in enumerate(sections):
        repeated = any(heading == earlier for earlier, _ in sections[:index])
        parts += paragraphs if repeated or not heading else [f"### {heading}", *paragraphs]
    return "\n\n".join(parts) + "\n"


def _matters(package: str, finding: Finding) -> bool:
    """The compiler comes first. A further package is listed if the script names some word of it that is its own."""
    first, *_ = finding.environment
    words = set(package.split("-")) - set(first.split("-"))
    return package in (first, "Python", "platform") or any(word in finding.script for word in words - {"import"})
