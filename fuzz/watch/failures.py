"""Turns a failed call into a case that qfuzz can run by itself, or else into a finding that holds what was recorded."""

from __future__ import annotations

import contextlib
import json
import random
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.triage.steps import prove
from qfuzz.oracles.equivalence import WIDE_ABOVE
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program import codec
from qfuzz.program.form import Data, Program
from qfuzz.program.stored import Damaged
from qfuzz.program.validate import is_valid
from qfuzz.program.walk import qubits_of
from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.own.promise import parse_promise
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Settings, Step, Value
from qfuzz.targets.target import Target
from qfuzz.targets.watching.calls import Pass, PassCall
from qfuzz.watch import definitions
from qfuzz.watch.judging import Judged

SHAPE = "recorded call"
MOST_PARTS, PART_WIDTH = 12, 6


@dataclass(frozen=True)
class Repeated:
    """A case that shows a watched failure again."""

    request: TargetRequest
    case: Case
    judgement: Judgement
    origin: str


class Repeater:
    """Runs passes by themselves. `folder` is the campaign's, and `words` are those of `--contract`."""

    def __init__(self, stack: contextlib.ExitStack, folder: Path, words: str, limit: float) -> None:
        self._stack, self._folder, self._words, self._limit = stack, folder, words, limit
        self._targets: dict[TargetRequest, Target | None] = {}

    def repeat(self, call: PassCall, judged: Judged) -> Repeated | None:
        """A user's pass is first tried on narrow parts of a wide input, which may also settle an undecided call."""
        first, program = call.passes[0], judged.source
        if program is None or not _can_be_stored(program):
            return None
        if first.file and judged.contract != parse_promise(f"{first.words} {self._words}").contract:
            return None  # by itself it would be held to more than the passes inside it promise
        request = self._own_request(call.compiler, first) if first.file else TargetRequest(call.compiler)
        if (target := self._open(request)) is None:
            return None
        watched = Settings((Step(first.entry or first.name, Data(first.options)),))
        has_failed = judged.judgement.verdict is Verdict.FAIL
        sought = judged.judgement if has_failed else Judgement(Verdict.FAIL, Kind.MISCOMPILE)
        for part in [*_narrow_parts(program), *[program] * has_failed] if first.file else [program]:
            for settings in [watched] if first.file else target.compiler.isolate(first.entry, part, watched):
                with contextlib.suppress(Declined):
                    judgement = Examiner(target, self._limit).judge(case := Case(part, settings))
                    if judgement.same_failure(sought):
                        return Repeated(request, case, judgement, call.origin)
        return None

    def _open(self, request: TargetRequest) -> Target | None:
        if request not in self._targets:
            self._targets[request] = None
            with contextlib.suppress(TargetError):  # as for a pass that cannot be imported, or needs arguments
                self._targets[request] = self._stack.enter_context(open_target(request))
        return self._targets[request]

    def _own_request(self, compiler: str, own: Pass) -> TargetRequest:
        module, file = own.name.partition(":")[0], Path(own.file)
        if own.in_script:
            (folder := self._folder.resolve() / "passes" / bucket.short_hash(own.file)).mkdir(
                parents=True, exist_ok=True
            )
            source = Path(definitions.__file__).read_text(encoding="utf-8")
            (folder / f"{module}.py").write_text(f"{source}\n\n_load({own.file!a})\n", encoding="utf-8")
        else:
            folder = file.parents[min(module.count(".") + (file.stem == "__init__"), len(file.parents) - 1)]
        # The pass has taken this circuit, so it is offered whatever its contract does not rule out.
        promise = parse_promise(f"{own.words} {self._words}")
        words = [self._words, *["gates=all features=all"] * (not (promise.gates or promise.features))]
        return TargetRequest(compiler, (own.name,), str(folder), Data(contract=" ".join(words).strip()))


def _narrow_parts(program: Program) -> Iterator[Program]:
    """The operations within each of a few connected groups of qubits."""
    supports = [qubits_of([op]) for op in program.body]
    left = set[int]().union(*supports)
    for _ in range(MOST_PARTS * (len(left) > WIDE_ABOVE)):
        group = set(sorted(left)[:1])
        for _ in range(PART_WIDTH):
            joined = (group | one for one in supports if one & group and one <= left)
            group = next((larger for larger in joined if len(group) < len(larger) <= PART_WIDTH), group)
        left -= group
        part = replace(program, body=tuple(op for op, one in zip(program.body, supports, strict=True) if one <= group))
        if group and is_valid(part):
            yield part


def recorded_id(call: PassCall, failure: Judgement) -> str:
    return bucket.finding_id(call.compiler, failure, call.name, SHAPE)


def recorded_finding(call: PassCall, judged: Judged, timeout: float) -> Finding:
    """Its script builds the input and the output, and compares them. It is `UNCONFIRMED` if that finds them equal."""
    failure, source, output = judged.judgement, judged.source, judged.output
    is_kept = source is not None and _can_be_stored(source)
    case = Case(source if source and is_kept else Program.of(0, ()), Settings((Step(call.name),)))
    identity = recorded_id(call, failure)
    finding = Finding(identity, call.compiler, call.version, Outcome.CONFIRMED, failure, call.name, SHAPE, case)
    if source and output:
        finding = replace(finding, before=_listing(source), after=_listing(output.program))
    if is_kept:
        extras = [lambda compiler: _RecordedPass(compiler, call.name, judged)]
        with contextlib.suppress(Declined), Target(call.compiler, extras=extras) as target:
            proved = prove(target, finding, timeout)
            finding = proved if proved.script else replace(proved, outcome=Outcome.CONFIRMED)
    recorded = Value("final", "array", Data(wires=output.final if output else ()))
    return replace(finding, case=replace(case, recorded=(recorded,)), origin=call.origin, minimal=True)


def _can_be_stored(program: Program) -> bool:
    try:
        codec.decode_program(codec.encode(program))
    except Damaged:
        return False
    return is_valid(program)


def _listing(program: Program) -> str:
    """For a circuit that its SDK cannot be made to draw."""
    return "\n".join(map(json.dumps, codec.encode(program.body)))


@dataclass(frozen=True)
class _RecordedPass:
    """An `Extra` whose one subject gives the recorded output."""

    compiler: Compiler
    name: str
    judged: Judged

    def list_subjects(self) -> Iterator[Subject]:
        yield Subject(self.name, "pass")

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        return Settings((Step(self.name),))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        assert self.judged.output is not None
        built = textwrap.indent(self.compiler.render(self.judged.output.program).rstrip(), "    ")
        source = (
            f"# What {self.name} returned for this circuit. The pass itself is not run here.\n"
            f"def recorded_output():\n{built}\n    return circuit, list(qubits), list(bits)\n\n"
            "compiled, output_qubits, output_bits = recorded_output()\n"
        )
        layout = (
            f"initial = output_qubits[:{program.num_qubits}]\n"
            f"final = [output_qubits[index] for index in {list(self.judged.output.final or ())}]\n"
            f"final_bits = output_bits[:{program.num_bits}]\n"
        )
        return Recipe(source, self.judged.contract, layout)
