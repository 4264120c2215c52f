"""The differential activity, on the three real compilers."""

import json
import random
from dataclasses import replace

import pytest

from qfuzz.campaign.methods import completed
from qfuzz.campaign.options import RunOptions
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import triage
from qfuzz.generators.rules import fits
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.verdict import Kind
from qfuzz.program import qasm
from qfuzz.program.form import Gate, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.registry import installed_converters
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import decode_case, encode_case
from qfuzz.targets.steps.as_written import meaning_of, text_for
from qfuzz.targets.target import Target
from qfuzz.worker import differential
from qfuzz.worker.activities import activities
from qfuzz.worker.lineage import Lineage
from support.runners import examples, runner_on
from support.snippets import program_of

NAMES = ("qiskit", "tket", "cirq")
SUBJECTS = (
    *("qasm2.loads", "optimization_level_1", "qasm2.dumps"),
    *("circuit_from_qasm_str", "RemoveRedundancies", "circuit_to_qasm_str"),
    *("circuit_from_qasm", "align_left", "Circuit.to_qasm"),
)
PROGRAM = program_of("qubit[2] q; h q[0]; cx q[0], q[1]; t q[1]; ry(0.3) q[0];")
WRITES_GATES_BACKWARDS = """
head, declaration, gates = compiled.partition("];\\n")
compiled = head + declaration + "\\n".join(reversed(gates.splitlines()))
"""


@pytest.fixture(scope="module")
def targets():
    with Target("qiskit") as qiskit, Target("tket") as tket, Target("cirq") as cirq:
        yield qiskit, tket, cirq


def routed(targets, names, seed=2):
    with runner_on(targets, "differential", SUBJECTS) as runner:
        last = differential.follow_route(
            runner, Lineage(PROGRAM, "source"), map(TargetRequest, names), random.Random(seed)
        )
    return runner, last


def counts(runner, name, metric):
    return [runner.counts(request).transform[name][metric] for request in runner.job.paces]


def test_a_program_comes_out_of_three_compilers_with_its_meaning(targets):
    routes = [routed(targets, NAMES, seed) for seed in range(8)]  # only one of TKET's headers is read by the others
    assert any(min(counts(runner, "hop", "pass")) >= 3 for runner, _ in routes)  # its own export, and the other two
    for runner, last in routes:
        assert not examples(runner) and last != PROGRAM and compare(PROGRAM, last).distance < 1e-6


def cases_checked_by(runner):
    return [case for request in runner.job.paces for case in runner.session.history(request)]


def is_read_back(case):
    return decode_case(json.loads(json.dumps(encode_case(case)))) == case


def test_a_case_that_holds_an_export_is_read_back_from_a_store(targets):
    cases = cases_checked_by(routed(targets, NAMES)[0])
    assert any("text" in step.options for case in cases for step in case.settings.steps)
    assert all(map(is_read_back, cases))


@pytest.mark.parametrize("activity", activities())
def test_what_any_activity_checks_is_read_back_from_a_store(targets, activity):
    with runner_on(targets, activity, SUBJECTS) as runner:
        for number in range(2):
            activities()[activity].run(runner, number)
    assert (cases := cases_checked_by(runner)) and all(map(is_read_back, cases))


@pytest.mark.parametrize("deterministic", [False, True])
def test_a_deterministic_run_never_asks_whether_a_compiler_repeats_itself(targets, deterministic):
    with runner_on(targets, "differential", SUBJECTS) as runner:
        runner.settings = replace(runner.settings, deterministic=deterministic)
        drawn = list(
            differential._drawn(runner, targets[0].compiler, ["optimization_level_1"] * 100, PROGRAM, runner.rng)
        )
    assert any("repeated" in step.options for _, settings in drawn for step in settings.steps) != deterministic


def test_a_planted_exporter_fault_is_blamed_on_its_hop(targets, monkeypatch):
    tket, honest = targets[1], targets[1].compiler.recipe

    def faulty(program, settings):
        recipe = honest(program, settings)
        if settings.steps[-1].name != "circuit_to_qasm_str":
            return recipe
        return replace(recipe, source=f"{recipe.source}\n{WRITES_GATES_BACKWARDS}")

    monkeypatch.setattr(tket.compiler, "recipe", faulty)
    runner, last = routed(targets, NAMES)
    (example,) = examples(runner)
    assert example.origin == "source"  # the exporter fails on the source too, so no hop is needed
    assert counts(runner, "hop", "fail") == [0, 1, 0] and compare(PROGRAM, last).distance < 1e-6
    finding = triage(tket, example.case, example.judgement)
    assert (finding.outcome, finding.kind) == (Outcome.CONFIRMED, Kind.ROUNDTRIP)
    assert (finding.compiler, finding.component) == ("tket", "circuit_to_qasm_str")


def test_a_misreading_of_another_compilers_dialect_is_blamed_on_the_importer(targets, monkeypatch):
    """Only Cirq writes an angle as `pi*0.25`, and the planted importer takes that for radians."""
    qiskit, honest = targets[0], targets[0].compiler.recipe

    def faulty(program, settings):
        recipe = honest(program, settings)
        return replace(
            recipe, source=recipe.source.replace("qasm2.loads(text", "qasm2.loads(text.replace('(pi*', '(')")
        )

    monkeypatch.setattr(qiskit.compiler, "recipe", faulty)
    runner, _ = routed(targets, ["cirq"])
    (example,) = examples(runner)
    assert example.origin == "source → cirq → qiskit (hop 1, import)" and counts(runner, "hop", "fail") == [1, 0, 0]
    finding = triage(qiskit, example.case, example.judgement)
    assert (finding.outcome, finding.kind) == (Outcome.CONFIRMED, Kind.ROUNDTRIP)
    assert (finding.compiler, finding.component, len(finding.case.program.body)) == ("qiskit", "qasm2.loads", 1)
    assert "Generated from Cirq" in finding.script and "cx q" not in finding.script


HEAD = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[2];\n'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{HEAD}cu(1,2,3,4) q[0],q[1];", "convention"),
        (f"{HEAD}barrier q;", "convention"),
        (f"{HEAD.replace('qelib1', 'hqslib1')}h q[0];", "convention"),
        (f"{HEAD}h q[0]", "no OpenQASM"),
        (f"{HEAD}gate h a {{ x a; }}\nh q[0];", "no OpenQASM"),
    ],
)
def test_no_importer_is_held_to_a_listed_convention_or_to_text_that_breaks_the_specification(text, reason):
    with pytest.raises(Declined, match=reason):
        text_for(meaning_of(text), text, 2, qasm.CIRQ)


def test_an_export_is_cut_down_with_its_program_and_never_stands_for_another():
    text = f"{HEAD}gate mine a {{ h a; }}\n// a; comment\nx q[0];\nmine q[1];\nz  q[1];\n"
    whole = meaning_of(text)
    assert text_for(replace(whole, body=whole.body[2:]), text, 2, qasm.CIRQ) == f"{HEAD}z  q[1];\n"
    with pytest.raises(Declined, match="no part"):
        text_for(replace(whole, body=whole.body[::-1]), text, 2, qasm.CIRQ)


def test_only_a_run_that_names_the_activity_starts_the_converters():
    assert not completed(RunOptions()).targets
    assert completed(RunOptions(generators=("differential",))).targets == (*NAMES, *installed_converters())


@pytest.mark.parametrize(("count", "hops"), [(3, [4, 4, 4]), (1, [12])])
def test_every_target_of_the_run_gets_the_program_and_its_hops(targets, count, hops):
    with runner_on(targets[:count], "differential", SUBJECTS) as runner:
        for number in range(4):
            differential.run(runner, number)
    assert counts(runner, "portable-program", "programs") == [4] * count
    tried = zip(counts(runner, "hop", "programs"), counts(runner, "hop", "declined"), hops, strict=True)
    assert all(made + declined >= least for made, declined, least in tried)
    assert (
        all(counts(runner, "portable-program", "pass") + counts(runner, "hop", "pass"))
        and not runner.result.internal_errors
    )


def test_one_compilers_own_gates_are_spelled_out_for_another(targets):
    own = Program.of(2, [Gate("tk2", (0, 1), (0.1, 0.2, 0.3)), Gate("phased_xz", (1,), (0.4, 0.5, 0.6))])
    profile = differential.common_profile([target.compiler.profile for target in targets])
    ported = differential.ported(own, profile)
    assert not fits(own, profile) and all(fits(ported, target.compiler.profile) for target in targets)
    assert compare(own, ported).distance < 1e-9
