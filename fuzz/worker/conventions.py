"""Works out the contract under which a user's own compiler passes, where its failures come from a convention.

It only says what it found. The run keeps the contract that the user stated.
"""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.allowance import gates_run
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Barrier, Gate, Measure, Op, Program, Register, Reset
from qfuzz.program.gates import GATES
from qfuzz.program.walk import count_ops
from qfuzz.targets.client import TargetError
from qfuzz.targets.command.target import CommandTarget
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Keeps
from qfuzz.targets.own.passes import MOST_RELABELLED, is_plainly_unitary
from qfuzz.targets.own.promise import Promise, tolerance_for
from qfuzz.targets.own.target import OwnPassTarget
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.worker.messages import Job, JobResult, JobSettings
from qfuzz.worker.session import WorkerSession

SAMPLE, GLANCE = 48, 16  # programs; a sample ends after a glance if nothing has failed
MOST_OPS, WIDE = 20, 16
ROUNDS = 10
CHANCE = 0.02  # that a feature's programs all fail by coincidence
LOOSEST_TOLERANCE = 1e-2
_ERRORS = (Kind.CRASH, Kind.UNEXPECTED_REFUSAL)
_REFUSES = "refuse some features"
_RELABELS = "move qubits without saying where"
# Nobody turns an input down with one of these.
_ACCIDENTS = (
    *("AssertionError", "AttributeError", "IndexError", "NameError", "UnboundLocalError", "TypeError"),
    *("ZeroDivisionError", "RecursionError", "SystemExit", "PanicException", "CommandKilled", "CommandFlooded"),
)
_STATEMENTS: dict[Feature, Op] = {
    Feature.BARRIER: Barrier((0,)),
    Feature.RESET: Reset((0,)),
    Feature.MEASURE: Measure((0,), (0,)),
    Feature.MID_MEASURE: Measure((0,), (0,)),
}
Sample: TypeAlias = Mapping[Program, Judgement]
Remedy: TypeAlias = tuple[Promise, str]  # with the convention that it states


@dataclass(frozen=True)
class Advise(Job[list[str]]):
    """A line for each of the user's subjects that a further contract would suit, within `seconds` of CPU."""

    purpose = "describe"
    seconds: float

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[list[str]]) -> None:
        target = session.target(self.request)
        assert isinstance(target, OwnPassTarget | CommandTarget)
        share = self.seconds / len(target.promises)
        limit = min(settings.timeout * FIRST_LIMIT_SHARE, share / 2)  # a hang is for the run itself to settle
        result.value = [line for name in target.promises if (line := advice(target, name, share, limit))]
        target.host.refresh()


def advice(target: OwnPassTarget | CommandTarget, subject: str, seconds: float, limit: float = 3.0) -> str:
    """Empty if no contract explains the failures. `limit` is the CPU time that one case may take."""
    search = _Search(target, subject, seconds, limit)
    stated = promise = target.promises[subject]
    before = after = search.sample(promise, may_glance=True)
    reasons = []
    with contextlib.suppress(_OutOfTime):
        for _ in range(ROUNDS):
            if (remedy := next(search.remedies(promise, after), None)) is None:
                break
            if len(sample := search.sample(remedy[0])) < min(GLANCE, len(before)):
                break
            promise, after = remedy[0], sample
            reasons.append(remedy[1])
    old, new = len(_failing(before)), len(_failing(after))
    if not reasons or new / len(after) > old / len(before) * 2 / 3:
        return ""
    words = promise.words + " up-to-phase" * (stated.contract.phase and not promise.contract.phase)
    habits = ", ".join(dict.fromkeys(reasons))
    return (
        f"{subject} fails {old} of {len(before)} trial programs, and seems to {habits}. If that is meant, use this"
        f" contract, under which it fails {new} of {len(after)}: --contract '{words.strip()}'"
    )


class _OutOfTime(Exception):
    pass


def _failing(sample: Sample) -> list[Program]:
    return [program for program, judgement in sample.items() if judgement.verdict is Verdict.FAIL]


def _turns_down(judgement: Judgement | None) -> bool:
    if judgement is None or judgement.kind not in _ERRORS:
        return False
    return judgement.exit_status is None and not judgement.symptom.startswith(_ACCIDENTS)


def _measured(program: Program) -> Program:
    ends = (Measure((qubit,), (program.num_bits + qubit,)) for qubit in range(program.num_qubits))
    return replace(program, cregs=(*program.cregs, Register("c9", program.num_qubits)), body=(*program.body, *ends))


def _lone(name: str) -> Program:
    spec = GATES[name]
    return Program.of(max(1, spec.num_qubits), [Gate(name, tuple(range(spec.num_qubits)), (0.5,) * len(spec.params))])


class _Search:
    def __init__(self, target: OwnPassTarget | CommandTarget, subject: str, seconds: float, limit: float) -> None:
        self._target, self._settings, self._limit = target, Settings((Step(subject),)), limit
        self._end = self._clock() + seconds
        self._examiners: dict[Promise, Examiner] = {}

    def _clock(self) -> float:
        return time.process_time() + self._target.host.cpu_seconds + self._target.host.blocked_seconds

    def _examiner(self, promise: Promise) -> Examiner:
        if promise not in self._examiners:
            words = f"up-to-phase {promise.words}"
            self._examiners[promise] = Examiner(self._target.under(words), self._limit)
        return self._examiners[promise]

    def _judge(self, promise: Promise, program: Program) -> Judgement | None:
        if self._clock() > self._end:
            raise _OutOfTime
        try:
            return self._examiner(promise).judge(Case(program, self._settings))
        except (Declined, TargetError):  # some words are not for commands
            return None

    def sample(self, promise: Promise, may_glance: bool = False) -> Sample:
        """Small programs, a wide one and one with an idle qubit. It takes about a quarter of the time that is left."""
        request, found = Request(self._examiner(promise).target.compiler.profile), dict[Program, Judgement]()
        probes = [self._row(promise, WIDE), Program.of(3, self._row(promise, 2).body)]
        drawn = (nth_program(GENERATORS["grammar"], request, 0, index) for index in range(10 * SAMPLE))
        stop = self._clock() + (self._end - self._clock()) / 4
        with contextlib.suppress(_OutOfTime):
            for program in itertools.chain(probes, (one for one in drawn if count_ops(one) <= MOST_OPS)):
                if (judgement := self._judge(promise, program)) is None:
                    continue
                found[program] = judgement
                is_enough = len(found) >= GLANCE and (self._clock() > stop or (may_glance and not _failing(found)))
                if is_enough or len(found) == SAMPLE or judgement.kind is Kind.HANG:
                    break
        return found

    def _row(self, promise: Promise, width: int) -> Program:
        """The same number of one-qubit gates at every width."""
        gates = self._examiner(promise).target.compiler.profile.gates
        name = next((name for name in ("x", "h", "rx", "rz", "u3") if name in gates), "x")
        return Program.of(width, [Gate(name, (at % width,), (0.5,) * len(GATES[name].params)) for at in range(WIDE)])

    def remedies(self, promise: Promise, sample: Sample) -> Iterator[Remedy]:
        """Those that give up least come first."""
        refused = [program for program in _failing(sample) if _turns_down(sample[program])]
        if any(program.num_qubits == WIDE for program in _failing(sample)):
            yield from self._fewer_qubits(promise)
        if refused:
            yield from self._fewer_gates(promise, sample, refused)
            yield from self._fewer_statements(promise)
            yield from _fewer_features(promise, sample, refused, set(Feature) - _STATEMENTS.keys(), _REFUSES)
            yield from self._nothing_further(promise, refused)
        wrong = [program for program in _failing(sample) if program not in refused]
        if len(wrong) >= 3:
            yield from self._weaker_meaning(promise, sample, wrong)

    def _fewer_qubits(self, promise: Promise) -> Iterator[Remedy]:
        def is_too_wide(width: int) -> bool:
            judgement = self._judge(promise, self._row(promise, width))
            return judgement is not None and judgement.kind in _ERRORS

        if is_too_wide(WIDE) and not is_too_wide(2):
            most = next(width for width in range(2, WIDE) if width == WIDE - 1 or is_too_wide(width + 1))
            yield replace(promise, qubits=most), f"take at most {most} qubits"

    def _fewer_gates(self, promise: Promise, sample: Sample, refused: Sequence[Program]) -> Iterator[Remedy]:
        """A gate is unsupported if it is turned down by itself. Once one is, all are tried."""
        compiled = (one for one in sample if sample[one].verdict is Verdict.PASS or sample[one].distance)
        # A gate under a modifier or inside a definition goes by another name, so it shows nothing about the plain one.
        taken = {op.name for program in compiled for op in program.body if isinstance(op, Gate) and not op.modifiers}
        untried = (self._examiner(promise).target.compiler.profile.gates & GATES.keys()) - taken - {"gphase"}

        def is_unsupported(name: str) -> bool:
            return _turns_down(self._judge(promise, _lone(name)))

        if any(map(is_unsupported, sorted(untried & {name for one in refused for name in gate_names(one)}))):
            lacking = sorted(filter(is_unsupported, untried))
            rest = sorted((untried | taken & GATES.keys()) - {*lacking, "gphase"})
            if len(lacking) <= len(rest) and all(word[0] in "+-" or word == "all" for word in promise.gates):
                yield replace(promise, gates=(*promise.gates, *(f"-{name}" for name in lacking))), "lack some gates"
            elif rest:
                yield replace(promise, gates=tuple(rest)), "take only some gates"

    def _fewer_statements(self, promise: Promise) -> Iterator[Remedy]:
        gate = self._row(promise, 1).body[0]
        bodies = {name: [gate, op] if name is Feature.MEASURE else [op, gate] for name, op in _STATEMENTS.items()}
        if lacking := [
            name for name, body in bodies.items() if _turns_down(self._judge(promise, Program.of(1, body, 1)))
        ]:
            yield _without(promise, lacking), _REFUSES

    def _nothing_further(self, promise: Promise, refused: Sequence[Program]) -> Iterator[Remedy]:
        """A pass is tried with more than its contract covers, until a list of features replaces the default."""
        offer = self._examiner(promise).target.compiler.offer(self._settings)
        beyond = [program for program in refused if offer and not features_of(program) <= offer.covered.features]
        if offer and len(beyond) >= max(3, len(refused) * 3 / 4):
            always = (Feature.WIDE_GATES, Feature.IDLE_QUBITS)
            listed = sorted(map(str, offer.covered.features.difference(always))) or ["none"]
            taken_away = [f"-{name}" for name in always if name not in offer.covered.features]
            yield replace(promise, features=(*listed, *taken_away)), _REFUSES

    def _weaker_meaning(self, promise: Promise, sample: Sample, wrong: Sequence[Program]) -> Iterator[Remedy]:
        def promising(**terms: object) -> Promise:
            return replace(promise, contract=replace(promise.contract, **terms))  # type: ignore[arg-type]

        def suits(other: Promise, programs: Sequence[Program] = wrong, share: float = 5 / 6) -> bool:
            verdicts = (getattr(self._judge(other, program), "verdict", Verdict.FAIL) for program in programs)
            misses = (verdict for verdict in verdicts if verdict is Verdict.FAIL)
            return other != promise and not any(itertools.islice(misses, int(len(programs) * (1 - share)), None))

        tolerance = max(tolerance_for((sample[one].distance or math.inf) / gates_run(one)) for one in wrong)
        plain = [
            (promising(phase=False), "change the global phase"),
            (promising(tolerance=tolerance) if tolerance <= LOOSEST_TOLERANCE else promise, "approximate"),
            (replace(promise, drops_idle=True), "drop idle qubits"),
        ]
        yield from (remedy for remedy in plain if suits(remedy[0]))
        unitary = [one for one in wrong if is_plainly_unitary(one) and one.num_qubits <= MOST_RELABELLED]
        # A wrong output is not right under some permutation by chance, so the others may well be real faults.
        if len(unitary) >= 3 and suits(relabelling := replace(promise, relabels=True), unitary, 1 / 3):
            yield relabelling, _RELABELS
        yield from _fewer_features(promise, sample, wrong, {Feature.IDLE_QUBITS}, "drop idle qubits")
        # Many faults do not show under these two, so they are offered only for a failure that is everywhere.
        drastic = [
            (promising(zero_inputs=True), "count on qubits that start in |0>"),
            (promising(zero_inputs=True, keeps=Keeps.DISTRIBUTION), _RELABELS),
        ]
        measured = list(map(_measured, wrong))
        share = len(wrong) / (len(wrong) + sum(one.verdict is Verdict.PASS for one in sample.values()))
        if share >= 1 / 2:
            yield from (
                remedy
                for remedy, programs in zip(drastic, (wrong, measured), strict=True)
                if suits(remedy[0], programs)
            )
        yield from _fewer_features(promise, sample, wrong, {Feature.MEASURE}, "drop measurements")


def _fewer_features(
    promise: Promise, sample: Sample, failing: Sequence[Program], features: set[Feature], habit: str
) -> Iterator[Remedy]:
    """Takes away those features whose programs all fail, more often than the other programs would by chance."""
    left, lacking = {one for one in sample if sample[one].verdict is not Verdict.REFUSED}, list[str]()
    failed = set(failing)
    while True:
        holders = {name: {one for one in left if name in features_of(one)} for name in sorted(features)}
        likely = [
            name
            for name, programs in holders.items()
            if len(programs) > 1 and programs <= failed and left - programs
            if (len(left - programs & failed) / len(left - programs)) ** len(programs) < CHANCE
        ]
        if not likely:
            break
        lacking.append(name := max(likely, key=lambda name: len(holders[name])))
        left -= holders[name]
    if lacking:
        yield _without(promise, lacking), habit


def _without(promise: Promise, features: Sequence[str]) -> Promise:
    gone = {*features, *[Feature.MID_MEASURE] * (Feature.MEASURE in features)}
    listed = [word for word in promise.features if word.lstrip("+") not in gone]
    is_whole = any(word[0] not in "+-" for word in promise.features) and "all" not in listed
    listed += ["none"] * (is_whole and all(word[0] in "+-" for word in listed))
    taken_away = (f"-{name}" for name in features if not is_whole or name not in promise.features)
    return replace(promise, features=(*listed, *taken_away))
