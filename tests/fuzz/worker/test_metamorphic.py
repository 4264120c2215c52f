"""The metamorphic activity, on real Qiskit with faults planted beside its own passes."""

import random
from dataclasses import replace

import pytest

from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import prove, triage
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.pair import Comparison
from qfuzz.oracles.verdict import Kind
from qfuzz.program.form import Data
from qfuzz.targets.compiler import Declined, Recipe, Refusal, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.devices import line
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.relations.acceptance import Acceptance
from qfuzz.targets.relations.pairs import Pairs
from qfuzz.targets.relations.variations import VARIATIONS, Variant
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.target import Target
from qfuzz.transforms.chain import FollowUp, Link, replay
from qfuzz.transforms.registry import describe_transforms
from qfuzz.worker import metamorphic
from qfuzz.worker.activities import activities
from qfuzz.worker.lineage import Lineage
from support.runners import examples, runner_on
from support.snippets import program_of

REFUSE = "raise LookupError('No known decomposition')"
FAULTS = {
    "DropsWide": "if circuit.num_qubits > 2:\n    compiled = circuit.copy_empty_like()",
    "DropsPairs": "if circuit.count_ops().get('h', 0) > 2:\n    compiled = circuit.copy_empty_like()",
    "RefusesLong": f"if circuit.count_ops().get('h', 0) > 2:\n    {REFUSE}",
    "RefusesLoops": f"if 'for_loop' in circuit.count_ops():\n    {REFUSE}",
    "RefusesUncancelled": f"if circuit.count_ops().get('t', 0) % 2:\n    {REFUSE}",
    "NeedsUnpacking": "if 'g0' in circuit.count_ops():\n    raise KeyError('unpack it first')",
}


class Faulty(Qiskit):
    refusals = (*Qiskit.refusals, Refusal("LookupError", "No known decomposition"))
    kind_refusals = "No known decomposition"

    def list_subjects(self):
        return [*super().list_subjects(), *(Subject(name, "pass") for name in FAULTS)]

    def draw(self, subject, program, rng):
        if subject not in FAULTS:
            return super().draw(subject, program, rng)
        if program.body != SOURCE.body:  # so that only the source's own settings can show the fault
            raise Declined("not for follow-ups")
        return Settings((Step(subject),))

    def recipe(self, program, settings):
        if settings.steps[0].name not in FAULTS:
            return super().recipe(program, settings)
        return Recipe(f"compiled = circuit.copy()\n{FAULTS[settings.steps[0].name]}", EXACT)

    def traced(self, program, settings):
        return None


SOURCE = program_of("qubit[2] q; h q[0]; cx q[0], q[1]; t q[1]; t q[1];")
TRIANGLE = program_of("qubit[3] q; h q[0]; cx q[0], q[1]; t q[1]; cx q[1], q[2]; cx q[2], q[0]; swap q[0], q[1];")
ROUTED = Settings(
    (Step("transpile", Data(optimization_level=2, seed=7, qubits_initially_zero=False)),),
    Device(4, tuple(line(4)), basis=("rz", "sx", "x", "cx")),
)


@pytest.fixture(scope="module")
def target():
    with Target("qiskit", Faulty, extras=[*Faulty.extras, Acceptance, Pairs]) as opened:
        yield opened


def examined(target, fault, follow_up):
    with runner_on([target], "metamorphic", [fault]) as runner:
        passed = Variant(target.compiler, [fault], fault, Case(SOURCE, Settings((Step(fault),))))
        if metamorphic.is_sound(runner, follow_up) is not False:
            metamorphic.examine_follow_up(runner, follow_up, [passed], Lineage(SOURCE, "source"))
    return runner


def chain(*names):
    follow_up = replay(SOURCE, [Link(name, 1) for name in names])
    assert follow_up.names == list(names)
    return follow_up


def test_both_activities_are_in_the_default_campaign():
    total = sum(activity.share for activity in activities().values())
    assert activities()["metamorphic"].share / total == pytest.approx(0.15)
    assert activities()["differential"].share / total == pytest.approx(0.07)


def test_a_run_counts_its_transformations_and_makes_no_mistake(target):
    with runner_on([target], "metamorphic", ["optimization_level_1", "InverseCancellation", "qasm3.dumps"]) as runner:
        for number in range(3):
            activities()["metamorphic"].run(runner, number)
    passed = {name for name, row in runner.counts().transform.items() if row["pass"]}
    assert not runner.result.internal_errors
    assert len(passed) > 8 and passed <= {row["name"] for row in describe_transforms()}


def test_a_finding_keeps_the_part_of_the_chain_that_it_needs(target):
    runner = examined(target, "DropsWide", chain("insert-hh", "add-idle-qubits", "pauli-twirl"))
    (example,) = examples(runner)
    assert (example.kind, example.origin) == (Kind.MISCOMPILE, "source → add-idle-qubits")
    assert [name.split("|", 1)[1] for name in runner.counts().found if "|transform|" in name] == [
        "transform|add-idle-qubits"
    ]
    assert runner.counts().transform["pauli-twirl"]["fail"] == 1


def test_a_follow_up_that_agrees_only_on_a_sample_is_compiled_all_the_same(target, monkeypatch):
    monkeypatch.setattr(metamorphic, "compare", lambda *_, **__: Comparison(0.0, doubt="only a sample"))
    runner = examined(target, "DropsWide", chain("add-idle-qubits"))
    assert [example.kind for example in examples(runner)] == [Kind.MISCOMPILE]


@pytest.mark.parametrize(("fault", "kinds"), [("DropsPairs", [Kind.DISTRIBUTION]), ("RefusesLoops", [])])
def test_a_pair_that_is_too_wide_for_the_reference_is_judged_on_its_relation(target, fault, kinds):
    ladder = "".join(f"cx q[{qubit}], q[{qubit + 1}]; t q[{qubit}];" for qubit in range(29))
    source = program_of(f"qubit[30] q; h q[0]; {ladder}")
    follow_up = replay(source, [Link("relabel-qubits", 1), Link("insert-hh", 1)])
    with runner_on([target], "metamorphic", [fault]) as runner:
        variant = Variant(target.compiler, [fault], fault, Case(source, Settings((Step(fault),))))
        metamorphic.examine_pair(runner, follow_up, [variant], Lineage(source, "source"), random.Random(1))
    assert [example.kind for example in examples(runner)] == kinds and runner.counts().oracle["ks"].checks == 1
    for example in examples(runner):
        finding = prove(target, example, 30)
        assert (finding.outcome, finding.component) == (
            Outcome.CONFIRMED,
            fault,
        ) and "compile_related" in finding.script


def test_a_wrong_transformation_is_an_error_and_blames_no_compiler(target):
    wide = chain("add-idle-qubits")
    runner = examined(target, "DropsWide", replace(wide, program=replace(wide.program, body=wide.program.body[1:])))
    (error,) = runner.result.internal_errors.values()
    assert "add-idle-qubits made a wrong follow-up" in error.message
    assert not examples(runner) and runner.counts().transform["add-idle-qubits"]["error"] == 1


def test_a_refusal_within_the_sources_capabilities_is_a_finding_that_shows_both_programs(target):
    (example,) = examples(examined(target, "RefusesLong", chain("insert-hh")))
    finding = triage(target, example.case, example.judgement, origin=example.origin)
    assert (finding.kind, finding.outcome) == (Kind.UNEXPECTED_REFUSAL, Outcome.CONFIRMED)
    assert [op.name for op in finding.case.program.body] == ["h"] * 3
    assert "def compile_related" in finding.script and finding.script.count(".cx(") == 1


@pytest.mark.parametrize(
    ("fault", "text"),
    [
        ("RefusesLoops", "qubit[2] q; for int i in {0} { h q[0]; } cx q[0], q[1]; t q[1]; t q[1];"),
        ("RefusesUncancelled", "qubit[2] q; h q[0]; cx q[0], q[1]; " + "t q[1]; " * 3 + "cx q[0], q[1]; " * 2),
    ],
)
def test_a_refusal_of_something_new_or_of_what_the_source_was_spared_is_fair(target, monkeypatch, fault, text):
    monkeypatch.setattr(metamorphic, "broken_relation", lambda follow_up, needs_proof: None)
    runner = examined(target, fault, replace(FollowUp.of(SOURCE), program=program_of(text)))
    assert runner.counts().subject[fault]["refused"] == 1 and not examples(runner)


def test_an_error_under_settings_that_were_not_drawn_for_a_new_feature_is_no_finding(target):
    wrapped = chain("wrap-in-gate")
    assert Examiner(target).judge(Case(wrapped.program, Settings((Step("NeedsUnpacking"),)))).kind is Kind.CRASH
    assert not examples(examined(target, "NeedsUnpacking", wrapped))


def varied(target, name, case, subject="optimization_level_2"):
    passed = Variant(target.compiler, target.compiler.subjects, subject, case)
    with runner_on([target], "metamorphic") as runner:
        assert metamorphic.vary(runner, name, passed, "source", random.Random(1))
    assert runner.counts().transform[name]["pass"] and not examples(runner) and not runner.result.internal_errors
    return VARIATIONS[name](passed, random.Random(1)).case if name in VARIATIONS else runner


def test_every_listed_transformation_of_settings_is_carried_out():
    listed = {row["name"] for row in describe_transforms() if row["changes"] == "settings"}
    assert listed == {*VARIATIONS, metamorphic.COMPILE_PARTS}


@pytest.mark.parametrize(("name", "field"), [("another-basis", "basis"), ("another-coupling-map", "edges")])
def test_another_device(target, name, field):
    after = varied(target, name, Case(TRIANGLE, ROUTED)).settings
    assert after.steps == ROUTED.steps
    assert [key for key in ("basis", "edges") if vars(after.device)[key] != vars(ROUTED.device)[key]] == [field]


@pytest.mark.parametrize(("name", "option"), [("another-level", "optimization_level"), ("another-seed", "seed")])
def test_another_option(target, name, option):
    (before,), (after,) = ROUTED.steps, varied(target, name, Case(TRIANGLE, ROUTED)).settings.steps
    assert [key for key in before.options if before.options[key] != after.options[key]] == [option]


def test_compile_twice(target):
    assert varied(target, "compile-twice", Case(TRIANGLE, ROUTED)).settings.steps == ROUTED.steps * 2


def test_an_output_that_spans_a_disconnected_device_is_not_compiled_again(target):
    islands = replace(ROUTED, device=replace(ROUTED.device, num_qubits=5, edges=((0, 1), (1, 2), (3, 4))))
    passed = Variant(target.compiler, (), "optimization_level_2", Case(TRIANGLE, islands))
    with pytest.raises(Declined, match="connected part"):
        VARIATIONS["compile-twice"](passed, random.Random(1))


def test_qasm_round_trip(target):
    steps = varied(target, "qasm-round-trip", Case(TRIANGLE, ROUTED)).settings.steps
    assert [step.name.partition(".")[2] or step.name for step in steps] in (
        ["loads", "transpile"],
        ["transpile", "dumps"],
    )


def test_bind_first(target):
    symbolic = replace(program_of("input float a; qubit q; rz(2 * a) q;"), bindings=(Data(a=0.25),))
    assert varied(target, "bind-first", Case(symbolic, ROUTED)) == Case(program_of("qubit q; rz(0.5) q;"), ROUTED)


def test_another_simulator(target):
    program = program_of("qubit[2] q; bit[2] c; h q[0]; cx q[0], q[1]; c = measure q;")
    first = next(name for name, subject in target.compiler.subjects.items() if subject.category == "simulator")
    before = Case(program, target.compiler.draw(first, program, random.Random(0)))
    after = varied(target, "another-simulator", before, first).settings.steps[-1].name
    assert after != first and target.compiler.subjects[after].category == "simulator"


def test_compile_parts_composes_the_permutations(target, monkeypatch):
    assert varied(target, "compile-parts", Case(TRIANGLE, ROUTED)).counts().transform["compile-parts"]["pass"] == 3
    compose = metamorphic.parts.composed
    monkeypatch.setattr(metamorphic.parts, "composed", lambda *halves: (compose(*halves)[0], (0, 1, 2)))
    with runner_on([target], "metamorphic") as runner:
        passed = Variant(target.compiler, (), "optimization_level_2", Case(TRIANGLE, ROUTED))
        metamorphic.vary(runner, "compile-parts", passed, "source", random.Random(1))
    assert runner.result.internal_errors and not examples(runner)


def test_parts_are_not_compiled_under_a_contract_for_zero_inputs(target):
    settings = replace(ROUTED, steps=(Step("transpile", Data(optimization_level=2)),))
    with runner_on([target], "metamorphic") as runner:
        passed = Variant(target.compiler, (), "optimization_level_2", Case(TRIANGLE, settings))
        assert not metamorphic.vary(runner, "compile-parts", passed, "source", random.Random(1))
