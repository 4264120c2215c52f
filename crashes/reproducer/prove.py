"""Tries a finding's proofs, the plainest first, and keeps the one that shows the fault."""

from __future__ import annotations

import functools
import re
from dataclasses import replace

from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.reproducer.evidence import gather_evidence
from qfuzz.crashes.reproducer.script import Script, scripts_for
from qfuzz.crashes.text import without_local_paths
from qfuzz.oracles.equivalence import Witness
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind
from qfuzz.targets.target import Target

FIRST_LIMIT_SHARE = 0.1  # of the hang limit: what a case gets before it counts as a suspected hang
RECHECKS = 8


def prove(target: Target, finding: Finding, timeout: float, *, trusted: bool = False) -> Finding:
    """Writes the finding's script, and lets that decide whether it is the compiler's bug, unless that is `trusted`."""
    attempts = 1 if finding.hit_rate == 1 else RECHECKS
    examiner = Examiner(target, timeout * FIRST_LIMIT_SHARE)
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
        witness=""
        if evidence.witness is None or finding.kind is Kind.GLOBAL_PHASE
        else describe_witness(evidence.witness),
        environment={**info.packages, "Python": info.python, "platform": info.platform},
    )
    scripts = functools.partial(
        scripts_for, target, finding.case, finding.judgement, evidence, finding.history, timeout
    )

    def run(script: Script) -> tuple[Finding, bool]:
        ran = target.run_script(script.text, 2 * timeout + 10)
        note = without_local_paths(ran.output).strip()
        return replace(finding, script=script.text, independent=script.independent, note=note), ran.status == 1

    for script in scripts(repeats=finding.hit_rate < 1):
        if trusted:
            return replace(finding, outcome=Outcome.CONFIRMED, script=script.text, note="")
        for _ in range(1 if script.repeats else attempts):
            target.host.refresh()
            finding, shows = run(script)
            if shows:
                return replace(finding, outcome=Outcome.CONFIRMED if finding.hit_rate == 1 else Outcome.FLAKY)
            if finding.kind is Kind.HANG:
                return replace(finding, outcome=Outcome.DISMISSED)
    if finding.hit_rate < 1:
        return replace(finding, outcome=Outcome.FLAKY)
    # Fresh hosts are forks, so a fault that goes by the order of a hash table can look steady until its script runs.
    for repeated, shows in map(run, scripts(repeats=True)):
        if shows:
            tries = re.search(r"^tries: (\d+)\Z", repeated.note, re.MULTILINE)
            return replace(repeated, outcome=Outcome.FLAKY, hit_rate=1 / (1 + (int(tries[1]) if tries else 1)))
    return finding


def describe_witness(witness: Witness) -> str:
    order = f"qubit{'s' * (len(witness.qubits) != 1)} {', '.join(map(str, witness.qubits))}"
    if witness.label is not None:
        return f"|{witness.label}> on {order}"
    largest = sorted(enumerate(witness.amplitudes), key=lambda term: -abs(term[1]))
    terms = [f"({value:.3f})|{index:0{len(witness.qubits)}b}>" for index, value in largest[:8] if abs(value) > 1e-3]
    return " + ".join(terms) + (" + …" if len(largest) > 8 and abs(largest[8][1]) > 1e-3 else "") + f" on {order}"
