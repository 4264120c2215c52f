"""Looks inside a user's pass: which inner pass is at fault, and whether the SDK fails alike without the user's code."""

from __future__ import annotations

import contextlib
import itertools
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from qfuzz.crashes.finding import Finding
from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.triage.blame import ISOLATION_ATTEMPTS
from qfuzz.oracles.claims import judge_meaning, outputs_in
from qfuzz.oracles.crash import UNDER
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.verdict import WRONG_MEANING, Judgement, Kind, Verdict
from qfuzz.program import codec
from qfuzz.program.form import Program, Register
from qfuzz.program.validate import is_valid
from qfuzz.targets.compiler import Declined
from qfuzz.targets.host.answers import CircuitOutput
from qfuzz.targets.settings import Case, Settings
from qfuzz.targets.watching.calls import PassCall, read_calls
from qfuzz.targets.watching.start import VARIABLE

_ERRORS = (Kind.CRASH, Kind.UNEXPECTED_REFUSAL)


def program_in(circuit: CircuitOutput, result_bits: int, binding: int = 0) -> Program:
    program = Program.of(circuit.qubits, codec.decode_block(circuit.bodies[binding]), result_bits)
    scratch = circuit.bits - result_bits  # variables are no part of the result
    return replace(program, cregs=(*program.cregs, Register("scratch", scratch, kind="uint"))) if scratch else program


def look_inside(
    case: Case, component: str, trial: Trial, known: Sequence[Finding]
) -> tuple[str, tuple[Case, Judgement] | None]:
    """The component to blame, and a case of the SDK's own steps that fails in the same way, if there is one.

    Without such a case, a pass of the SDK is named after the user's, so that no listed bug can excuse the failure.
    """
    compiler, failure, own = trial.target.compiler, trial.failure, case.settings.steps[-1].name
    suspects = list(_suspects(case, trial)) if failure.kind in WRONG_MEANING or failure.kind in _ERRORS else []
    for name, its_input in [*suspects, (component, None)]:
        listed = [one.case.settings for one in known if one.component == name or _is_same_error(one.judgement, failure)]
        for program in dict.fromkeys(filter(None, (case.program, its_input))):
            drawn = () if failure.kind is Kind.HANG else compiler.isolate(name, program, Settings())
            for settings in itertools.chain(listed, itertools.islice(drawn, ISOLATION_ATTEMPTS)):
                if is_valid(program) and (found := _fails_alike(Case(program, settings), trial)):
                    return component, found
    name = suspects[0][0] if component == own and suspects else component
    of_the_sdk = (one.component for one in known if compiler.offer(one.case.settings) is None)
    is_the_sdks = name != own and (name in compiler.info.passes or name in of_the_sdk)
    return f"{name} in {own}" if is_the_sdks else name, None


def _is_same_error(sdks: Judgement, own: Judgement) -> bool:
    site = own.site.rpartition(UNDER)[0]
    return sdks.kind in _ERRORS and own.kind in _ERRORS and (sdks.symptom, sdks.site) == (own.symptom, site)


def _fails_alike(case: Case, trial: Trial) -> tuple[Case, Judgement] | None:
    with contextlib.suppress(Declined):
        if trial.target.compiler.offer(case.settings) is None:
            judgement, own = trial.examiner.judge(case), trial.failure
            if _is_same_error(judgement, own) if own.kind in _ERRORS else judgement.same_failure(own):
                return case, judgement
    return None


def _suspects(case: Case, trial: Trial) -> Iterator[tuple[str, Program | None]]:
    """The passes that raised, or whose output breaks the user's contract, each with its input; the innermost first."""
    contract, latest = trial.target.compiler.recipe(case.program, case.settings).contract, None
    for call in _calls(case, trial):
        if call.raised and trial.failure.kind in _ERRORS:
            yield call.passes[0].entry or call.name, latest
        if call.source is None or call.output is None:
            continue
        source, latest = (program_in(one, call.result_bits) for one in (call.source, call.output))
        with contextlib.suppress(Undecided):
            judgement = judge_meaning(source, outputs_in(call.output, source)[0], contract, source)
            if judgement.verdict is Verdict.FAIL and judgement.kind is trial.failure.kind and not call.excuse:
                yield call.passes[0].entry or call.name, source


def _calls(case: Case, trial: Trial) -> list[PassCall]:
    """As `qfuzz watch` records them. Its hooks stay in the process, which is therefore replaced."""
    target = trial.target
    if not (hooks := target.compiler.watching):
        return []
    with tempfile.TemporaryDirectory() as folder:
        watch = f"os.environ[{VARIABLE!r}] = {json.dumps([folder, {}])!r}\nimport {hooks} as hooks\nhooks.install()"
        work = target.compiler.recipe(case.program, case.settings).source
        target.evaluate("\n".join([target.render(case.program), watch, work]), limit=5 * trial.examiner.limit)
        target.host.refresh()
        return list(read_calls(Path(folder)))
