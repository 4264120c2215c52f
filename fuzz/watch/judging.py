"""Holds each recorded call to the contract of its pass."""

from __future__ import annotations

import functools
import hashlib
import json
import operator
import traceback
from dataclasses import dataclass, replace

from qfuzz.api.symbolic_angles import formulas_of
from qfuzz.crashes.triage.inside import program_in
from qfuzz.oracles.claims import judge_meaning, outputs_in
from qfuzz.oracles.conformance import judge_problems
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.symbols import is_smooth
from qfuzz.oracles.verdict import PASSED, Judgement, Verdict
from qfuzz.program.features import Profile
from qfuzz.program.form import Data, Program
from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import HostInfo
from qfuzz.targets.contract import EXACT, UP_TO_PHASE, Contract, Keeps
from qfuzz.targets.own.promise import Promise, parse_promise
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.steps.compiler import StepCompiler
from qfuzz.targets.steps.entry import State, Use
from qfuzz.targets.watching.calls import Pass, PassCall
from qfuzz.worker.runner import OWN_FAULTS

ON_PURPOSE = "it changes the meaning on purpose"


@dataclass(frozen=True)
class Judged:
    """A failure has the `source` and `output` that show it, with any symbols bound. An undecided pair has `source`.

    `may_differ` says that the output is not the input's equal, or need not be, so a pass around it is not to blame.
    """

    judgement: Judgement
    contract: Contract = EXACT
    source: Program | None = None
    output: Output | None = None
    may_differ: bool = False


def _not_judged(reason: str, contract: Contract = EXACT) -> Judged:
    return Judged(Judgement(Verdict.UNDECIDED, message=reason), contract, may_differ=True)


@functools.cache
def _compiler(name: str, version: str) -> StepCompiler:
    """Its contracts depend on the release alone, so no host is asked."""
    compiler = compiler_class(name)(HostInfo(version, "", "", (), frozenset(), {}))
    assert isinstance(compiler, StepCompiler)
    return compiler


class Judge:
    """`words` are the user's, for their own passes. Calls must come after those that they made."""

    def __init__(self, words: str) -> None:
        self._words = words
        self._inner: dict[str, tuple[Contract, bool]] = {}
        self._seen: dict[tuple[bytes, Contract], Judged] = {}

    def __call__(self, call: PassCall) -> Judged:
        try:
            judged = self._judge(call)
        except TargetError as error:  # in the words of a contract
            judged = _not_judged(str(error))
        except OWN_FAULTS:
            judged = Judged(Judgement(Verdict.ERROR, message=traceback.format_exc(limit=-4)), may_differ=True)
        self._inner[call.number] = judged.contract, judged.may_differ
        return judged

    def _judge(self, call: PassCall) -> Judged:
        inner = [self._inner.pop(number) for number in call.inner if number in self._inner]
        if call.raised:
            return Judged(Judgement(Verdict.REFUSED, message=f"it raised {call.raised}"))
        if call.unread:
            return _not_judged(call.unread)
        if call.problem:
            return Judged(judge_problems([call.problem]))
        if call.source is None or call.output is None:
            return Judged(PASSED)
        sources = [program_in(call.source, call.result_bits, index) for index in range(len(call.source.bodies))]
        contracts, excuses = zip(*(self._promise(call, one, sources[0]) for one in call.passes), strict=True)
        stated = parse_promise(f"phase {call.words}").contract
        contract = functools.reduce(operator.and_, [*contracts, stated, *dict.fromkeys(one for one, _ in inner)])
        if contract.keeps is Keeps.NOTHING:
            return _not_judged(ON_PURPOSE)
        key = hashlib.sha256(json.dumps([vars(call.source), vars(call.output)]).encode()).digest(), contract
        judged = self._seen.get(key) or _compare(call, sources, contract)
        self._seen[key] = judged
        inherited = ["a pass inside it was wrong, or could not be judged" for _, may_differ in inner if may_differ]
        excuse = next(filter(None, [call.excuse, *excuses, *inherited]), "")
        if excuse and judged.judgement.verdict is Verdict.FAIL:
            return _not_judged(f"the output differs, but {excuse}", contract)
        return replace(judged, may_differ=True) if excuse and judged.judgement.verdict is not Verdict.PASS else judged

    def _promise(self, call: PassCall, one: Pass, program: Program) -> tuple[Contract, str]:
        """The contract, with an excuse where it is only a guess."""
        compiler = _compiler(call.compiler, call.version)
        if one.file:
            promise = parse_promise(f"{one.words} {self._words}")
            if not _covers(promise, compiler.profile, program):
                return promise.contract, "the input is beyond the gates, features or qubits of its contract"
            is_guess = one.installed and not (one.words or self._words)
            return promise.contract, "its package states no contract" * is_guess
        entry = next((entry for entry in compiler.tables if entry.name == one.entry), None)
        if entry is None:
            return UP_TO_PHASE, "qfuzz has no contract for it"
        options = Data({key: value for key, value in one.options.items() if key in entry.options})
        return Use(entry, options, State(0, program.num_qubits), None, program, compiler).resolve(entry.contract), ""


def _covers(promise: Promise, whole: Profile, program: Program) -> bool:
    has_lists = promise.gates or promise.features
    is_admitted = not has_lists or promise.narrow(whole, whole.gates, whole.features).admits(program)
    return is_admitted and program.num_qubits <= (promise.qubits or program.num_qubits)


def _compare(call: PassCall, sources: list[Program], contract: Contract) -> Judged:
    assert call.source is not None and call.output is not None
    verdicts = []
    for source, output in zip(sources, outputs_in(call.output, sources[0]), strict=True):
        try:
            judgement = judge_meaning(source, output, contract, source)
        except Undecided as reason:
            return Judged(Judgement(Verdict.UNDECIDED, message=str(reason)), contract, source)
        if judgement.verdict is Verdict.FAIL:
            if "NaN" in json.dumps(call.source.bodies):
                return _not_judged("an angle of the input has no real value", contract)
            return Judged(judgement, contract, source, output, may_differ=True)
        verdicts.append(judgement)
    weakest = max(verdicts, key=lambda judgement: (judgement.verdict is not Verdict.PASS, judgement.sampled))
    # Symbols take two values only, which settles the rest where angles depend on them smoothly.
    is_sample = weakest == PASSED and not is_smooth(formulas_of(call.formulas, call.symbols))
    return Judged(replace(weakest, sampled=True) if is_sample else weakest, contract)
