"""Tries a finding's proofs, the plainest first, and keeps the one that shows the fault."""

from __future__ import annotations

import functools
import re
from dataclasses import replace

from qfuzz.crashes.description import title_of
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.reproducer import excerpts
from qfuzz.crashes.reproducer.evidence import LONGEST_DRAWING, gather_evidence
from qfuzz.crashes.reproducer.script import Script, build_of, scripts_for
from qfuzz.crashes.reproducer.standalone import joined
from qfuzz.crashes.text import without_local_paths
from qfuzz.oracles.equivalence import Witness
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind
from qfuzz.targets.calls.form import statements_of
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.quality.claims import TIMING_PREFIX, is_quality_check
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

FIRST_LIMIT_SHARE = 0.1  # of the hang limit: what a case gets before it counts as a suspected hang
RECHECKS = 8
_LISTENING = """\
import os, tempfile
log, usual = tempfile.TemporaryFile("w+"), os.dup(2)
os.dup2(log.fileno(), 2)
try:
    exec({script!r}, {{"__file__": __file__}})
finally:
    os.dup2(usual, 2)
    log.seek(0)
    print(log.read()[:1000])
"""


def prove(target: Target, finding: Finding, timeout: float, *, trusted: bool = False) -> Finding:
    """Writes the finding's script, and lets that decide whether it is the compiler's bug, unless that is `trusted`."""
    attempts = 1 if finding.hit_rate == 1 else RECHECKS
    examiner = Examiner(target, timeout * FIRST_LIMIT_SHARE)
    for case in (*finding.history, finding.case):
        # A script has no guard, and a model's calls may run only after a whole rehearsal. That raises `Declined`.
        if statements_of(case.settings) and examiner.judge(case).kind is Kind.HANG:
            raise Declined("the rehearsal of its calls did not end")
    target.host.refresh()
    for earlier in finding.history:
        examiner.judge(earlier)
    evidence = gather_evidence(examiner, finding.case, finding.judgement)
    info = target.compiler.info
    finding = replace(
        finding,
        version=target.version,
        outcome=Outcome.UNCONFIRMED,
        note="No script can prove this failure.",
        before=evidence.before,
        after=evidence.after,
        code=_code_of(target, finding.case, evidence.recipe),
        changes=evidence.changes,
        effect=evidence.effect,
        witness=""
        if evidence.witness is None or finding.kind is Kind.GLOBAL_PHASE
        else describe_witness(evidence.witness),
        environment={**info.packages, "Python": info.python, "platform": info.platform},
    )
    title = title_of(finding)
    scripts = functools.partial(
        scripts_for, target, finding.case, finding.judgement, evidence, finding.history, timeout, title=title
    )

    def run(script: Script) -> tuple[Finding, bool]:
        ran = target.run_script(script.text, 2 * timeout + 10)
        output = _panic_site(target, script, timeout) if finding.judgement.symptom.startswith("PanicException") else ""
        note = without_local_paths(output + ran.output).strip()
        return replace(finding, script=script.text, independent=script.independent, note=note), ran.status == 1

    def exits(text: str) -> int | None:
        return target.run_script(text, 2 * timeout + 10).status

    @functools.cache
    def shows_in_general() -> bool:
        return any(exits(script.text) == 1 for script in scripts() if not script.is_short)

    def is_sound(script: Script, printed: str) -> bool:
        if script.prints not in printed or (script.control and exits(script.control()) != 0):
            return False
        return not script.needs_general or shows_in_general()

    for script in scripts(repeats=finding.hit_rate < 1):
        if trusted:
            return replace(finding, outcome=Outcome.CONFIRMED, script=script.text, note="")
        if script.is_short:
            target.host.refresh()
            proved, shows = run(script)
            if shows and is_sound(script, proved.note):
                return replace(proved, outcome=Outcome.CONFIRMED if finding.hit_rate == 1 else Outcome.FLAKY)
            continue
        for _ in range(1 if script.repeats else attempts):
            target.host.refresh()
            finding, shows = run(script)
            if shows:
                return replace(finding, outcome=Outcome.CONFIRMED if finding.hit_rate == 1 else Outcome.FLAKY)
            if finding.kind is Kind.HANG or is_quality_check(finding.case.settings, TIMING_PREFIX):
                return replace(finding, outcome=Outcome.DISMISSED)
    if finding.hit_rate < 1:
        return replace(finding, outcome=Outcome.FLAKY)
    # Fresh hosts are forks, so a fault that goes by the order of a hash table can look steady until its script runs.
    for repeated, shows in (run(script) for script in scripts(repeats=True) if not script.is_short):
        if shows:
            tries = re.search(r"^tries: (\d+)\Z", repeated.note, re.MULTILINE)
            return replace(repeated, outcome=Outcome.FLAKY, hit_rate=1 / (1 + (int(tries[1]) if tries else 1)))
    return finding


def _panic_site(target: Target, script: Script, timeout: float) -> str:
    """Rust writes it to the process's standard error, which a host does not pass on."""
    said = target.run_script(_LISTENING.format(script=script.text), 2 * timeout + 10).output
    return "".join(re.findall(r"panicked at .*\n", said)[:1])


def _code_of(target: Target, case: Case, recipe: Recipe) -> str:
    words = target.compiler.proof_words
    calls = "" if recipe.claim and recipe.claim.results else recipe.source  # not a simulator's helpers
    code = excerpts.without_unused(joined(build_of(target, case, recipe), calls), "compiled")
    return without_local_paths(excerpts.plainly(code, words.spellings if words else ()))[:LONGEST_DRAWING]


def describe_witness(witness: Witness) -> str:
    order = f"qubit{'s' * (len(witness.qubits) != 1)} {', '.join(map(str, witness.qubits))}"
    if witness.label is not None:
        return f"|{witness.label}> on {order}"
    largest = sorted(enumerate(witness.amplitudes), key=lambda term: -abs(term[1]))
    terms = [f"({value:.3f})|{index:0{len(witness.qubits)}b}>" for index, value in largest[:8] if abs(value) > 1e-3]
    return " + ".join(terms) + (" + …" if len(largest) > 8 and abs(largest[8][1]) > 1e-3 else "") + f" on {order}"
