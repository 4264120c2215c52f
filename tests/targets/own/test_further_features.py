"""A user's pass meets more than its contract covers, and may do what it likes with its process."""

import random

import pytest

from qfuzz.oracles.crash import scrub
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.expressions import equals
from qfuzz.program.features import EVERYTHING, Feature
from qfuzz.program.form import Data, Gate, If, Measure, Program, Register, Symbol
from qfuzz.targets.compiler import Declined
from qfuzz.targets.own.passes import DEFAULT_FEATURES, DEFAULT_GATES
from qfuzz.targets.own.promise import parse_promise
from support.own_targets import confirmed, gates, judge, open_own, status_of_script

NAMES = ("DropBranches", "refuse_branches", "refuse_long", "read_angles", "compile_it", "exit_on_t", "vanish_on_cx")
SYMBOLIC = Program((Register("q", 1),), (), (Gate("rx", (0,), (Symbol("theta"),)),), (Data(theta=0.4),))
RICH = Program(
    (Register("q", 1), Register("anc", 1)),
    (Register("c", 1),),
    (*SYMBOLIC.body, Measure((0,), (0,)), If(equals((0,), 1), (Gate("x", (1,)),), (Gate("h", (1,)),))),
    SYMBOLIC.bindings,
)


def own(name):
    return f"operation_passes:{name}"


@pytest.fixture(scope="module")
def target():
    with open_own("qiskit", *map(own, (*NAMES, "turn_branches_down", "unpack_branches"))) as target:
        yield target


def test_a_wrong_result_or_internal_error_on_a_further_feature_is_a_finding(target):
    assert confirmed(target, own("DropBranches"), RICH).kind is Kind.MISCOMPILE
    assert judge(target, own("read_angles"), SYMBOLIC).kind is Kind.CRASH
    assert judge(target, own("unpack_branches"), RICH).symptom.startswith("ValueError")


@pytest.mark.parametrize("function", ["refuse_branches", "turn_branches_down"])
def test_a_refusal_drops_just_the_feature_that_it_needs(target, function):
    name, rng = own(function), random.Random(0)
    target.compiler.draw(name, RICH, rng)
    judgement = judge(target, name, RICH)
    assert judgement.verdict is Verdict.REFUSED
    assert scrub(judgement.message) == f"if is refused, and not offered again to {name}"
    with pytest.raises(Declined):
        target.compiler.draw(name, RICH, rng)
    target.compiler.draw(name, SYMBOLIC, rng)
    target.compiler.draw(own("DropBranches"), RICH, rng)


def test_a_refusal_of_what_the_contract_covers_fails(target):
    assert judge(target, own("refuse_long"), RICH).kind is Kind.UNEXPECTED_REFUSAL
    with open_own("qiskit", own("refuse_branches"), contract="features=+if") as stated:
        assert judge(stated, own("refuse_branches"), RICH).kind is Kind.UNEXPECTED_REFUSAL


@pytest.mark.parametrize(
    ("words", "offered", "withheld"),
    [
        ("", {Feature.IF, Feature.SYMBOLS, "c3x", "qft"}, set()),
        ("features=-if gates=-qft", {Feature.SYMBOLS, "mcx"}, {Feature.IF, Feature.ELSE, "qft"}),
        ("features=measure", {"c3x"}, {Feature.IF, Feature.SYMBOLS, "qft"}),
        ("gates=h,cx", {Feature.IF}, {"x", "qft", "unitary", Feature.CUSTOM_GATES, Feature.CONTROL}),
    ],
)
def test_what_the_words_rule_out_is_not_offered(words, offered, withheld):
    promise = parse_promise(words)
    profile = promise.widen(EVERYTHING, promise.narrow(EVERYTHING, DEFAULT_GATES, DEFAULT_FEATURES))
    assert (offered | withheld) & (profile.gates | profile.features) == offered


def test_borrowing_qubits_for_a_further_gate_is_no_finding(target):
    judgement = judge(target, own("compile_it"), gates("c4x:0,1,2,3,4", 7), 30)
    assert judgement.verdict is Verdict.UNDECIDED
    assert "from-zero" in judgement.message


def test_a_function_may_compile_in_every_fresh_process(target):
    for _ in range(2):
        assert judge(target, own("compile_it"), gates("h:0 cx:0,2 cx:1,2 cx:0,1", 3), 30).verdict is Verdict.PASS
        target.host.refresh()


def test_a_module_may_start_threads_on_import(tmp_path):
    source = "import concurrent.futures as f\npool = f.ThreadPoolExecutor(1)\npool.submit(int).result()\n"
    (tmp_path / "pooled.py").write_text(source + "def run(circuit):\n    return pool.submit(circuit.copy).result()\n")
    with open_own("qiskit", "pooled:run", folder=tmp_path) as pooled:
        assert judge(pooled, "pooled:run", gates("h:0")).verdict is Verdict.PASS


@pytest.mark.parametrize("name", ["exit_on_t", "vanish_on_cx"])
def test_leaving_the_process_is_a_crash(target, tmp_path, name):
    finding = confirmed(target, own(name), gates("t:0 cx:0,1"))
    assert (finding.kind, status_of_script(finding, tmp_path)) == (Kind.CRASH, 1)
