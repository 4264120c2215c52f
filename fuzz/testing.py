"""The tests that every target must pass, for pytest. CONTRIBUTING.md shows how to run them on a plug-in."""

from __future__ import annotations

import contextlib
import random
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import pytest

from qfuzz.api.equivalence import NotEquivalent, assert_equivalent
from qfuzz.api.sdks import builder
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import triage
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Gate, Program
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.target import Target

_PLANTED = "drops_h"
_SMALL = Program.of(2, [Gate("x", (1,)), Gate("h", (0,)), Gate("cx", (0, 1)), Gate("x", (0,))])


def _without_h(program: Program) -> Program:
    return replace(program, body=tuple(op for op in program.body if getattr(op, "name", "") != "h"))


@dataclass
class _Faulty:
    """An `Extra` with a wrong pass for any compiler: it builds the program again, without its `h` gates."""

    compiler: Compiler

    def list_subjects(self) -> Iterator[Subject]:
        yield Subject(_PLANTED, "pass")

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        return Settings((Step(subject),))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        body = textwrap.indent(f"{self.compiler.render(_without_h(program)).rstrip()}\nreturn circuit", "    ")
        return Recipe(f"def rebuilt():\n{body}\n\n\ncompiled = rebuilt()", UP_TO_PHASE)


class TargetContract:
    """A subclass names its compiler in `names`. The compiler must take the gates `x`, `h` and `cx`."""

    names: Sequence[str]
    rare_programs: Sequence[Program] = ()  # for the subjects that few generated programs suit
    always_faulty: Collection[str] = ()  # the subjects that meet a bug of the compiler's on every program

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        metafunc.parametrize("target", self.names, indirect=True, scope="class")

    @pytest.fixture(scope="class")
    @classmethod
    def target(cls, request: pytest.FixtureRequest) -> Iterator[Target]:
        with Target(request.param, extras=(*compiler_class(request.param).extras, _Faulty)) as opened:
            yield opened

    @pytest.fixture(scope="class")
    @classmethod
    def programs(cls, target: Target) -> list[Program]:
        profile, found = target.compiler.profile, []
        generated = (nth_program(GENERATORS["grammar"], Request(profile), 1, number) for number in range(1000))
        for program in (_SMALL, *filter(profile.admits, cls.rare_programs), *generated):
            with contextlib.suppress(Declined):
                if program.num_qubits <= 5 and len(program.body) <= 12 and target.render(program):
                    found.append(program)
        return found

    def test_each_gate_has_the_sdks_own_matrix(self, target: Target) -> None:
        target.check_gates()

    def test_programs_read_back_as_they_were_written(self, target: Target, programs: list[Program]) -> None:
        verdicts = Counter(Examiner(target).open(program).construction.verdict for program in programs[:60])
        assert verdicts[Verdict.PASS] >= 54 and not verdicts[Verdict.ERROR], verdicts  # an SDK has its own faults

    def test_every_pass_is_tested_or_has_a_reason(self, target: Target) -> None:
        compiler = target.compiler
        unclassified = [entry.name for entry in compiler.catalogue() if entry.status == "unclassified"]
        assert not unclassified, unclassified
        assert {*compiler.importers, *compiler.exporters} <= compiler.subjects.keys()

    def test_every_subject_passes_on_some_program(self, target: Target, programs: list[Program]) -> None:
        examiner = Examiner(target, 20)

        def verdicts(subject: str) -> Iterator[Verdict]:
            for seed, program in enumerate(programs * 3):
                with contextlib.suppress(Declined):
                    settings = target.compiler.draw(subject, program, random.Random(seed))
                    assert settings == target.compiler.draw(subject, program, random.Random(seed)), "draws must repeat"
                    judgement = examiner.judge(Case(program, settings))
                    assert judgement.verdict is not Verdict.ERROR, (settings.describe(), judgement.message)
                    yield judgement.verdict

        wanted = dict.fromkeys((*self.always_faulty, _PLANTED), Verdict.FAIL)
        never = [s for s in target.compiler.subjects if wanted.get(s, Verdict.PASS) not in islice(verdicts(s), 20)]
        assert not never, never

    def test_a_step_without_options_runs_or_is_declined(self, target: Target) -> None:
        """Reduction leaves options out, and a stored finding may name a step that this release lacks."""
        for name in target.compiler.subjects:
            with contextlib.suppress(Declined):
                judgement = Examiner(target, 20).judge(Case(_SMALL, Settings((Step(name),))))
                assert judgement.verdict is not Verdict.ERROR, (name, judgement.message)
        with pytest.raises(Declined):
            target.compiler.recipe(_SMALL, Settings((Step("no_such_step"),)))

    def test_a_planted_fault_is_blamed_reduced_and_proved_by_a_script(self, target: Target) -> None:
        case = Case(_SMALL, Settings((Step(_PLANTED),)))
        finding = triage(target, case, Examiner(target).judge(case), timeout=30)
        assert (finding.kind, finding.component) == (Kind.MISCOMPILE, _PLANTED), finding
        assert finding.outcome is Outcome.CONFIRMED and finding.independent, finding.note
        assert finding.case.program.body == (Gate("h", (0,)),), finding.case.program

    def test_what_it_offers_beside_fuzzing_works(self, target: Target, tmp_path: Path) -> None:
        compiler = target.compiler
        source = f"{target.render(_SMALL)}\ncompiled = circuit"
        if compiler.wide_proofs:
            assert target.value_of(source, "sorted(len(wires) for _, wires in matrix_steps(circuit))[-1]") == 2
        if compiler.size_measures:
            assert [target.value_of(source, measure) for measure in compiler.size_measures] == [1, 3]
        before, same, other = (builder(compiler.name)(program)[1] for program in (_SMALL, _SMALL, _without_h(_SMALL)))
        if compiler.pairing:
            assert_equivalent(before, same)
            with pytest.raises(NotEquivalent):
                assert_equivalent(before, other)
        if compiler.own_passes:
            (tmp_path / "mine.py").write_text("def keep(circuit):\n    return circuit\n")
            with open_target(TargetRequest(compiler.name, ("mine:keep",), str(tmp_path))) as own:
                assert Examiner(own).judge(Case(_SMALL, Settings((Step("mine:keep"),)))).verdict is Verdict.PASS
