"""Passes that a release adds in a sub-package are found, called from their signatures and judged without a contract."""

import random

import pytest

from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import triage
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.target import Target

PROGRAM = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
ADAPTER = """
import os
import qiskit.transpiler.passes.utils

qiskit.transpiler.passes.utils.__path__.append(os.path.join(os.path.dirname(__file__), "added"))
from qfuzz.targets.qiskit.hosted.adapter import *
"""
ADDED = """
import random
from typing import Literal

from qiskit.circuit.library import RZGate
from qiskit.transpiler import TransformationPass, TranspilerError


class Sound(TransformationPass):
    def __init__(self, target, rounds: int, seed=None):
        super().__init__()
        self.rounds, self.seed = rounds, seed

    def run(self, dag):
        if self.rounds == 3:
            raise TranspilerError("too many rounds")
        dag.apply_operation_back(RZGate(random.Random(self.seed).random()), dag.qubits[:1])
        return dag


class Slips(TransformationPass):
    def __init__(self, mode: Literal["fast", "thorough"] = "fast"):
        super().__init__()
        self.mode = mode

    def run(self, dag):
        return {"fast": dag}[self.mode]


class IgnoresSeed(TransformationPass):
    def __init__(self, seed=None):
        super().__init__()

    def run(self, dag):
        dag.global_phase = random.random()
        return dag


class NeedsOracle(Slips):
    def __init__(self, oracle):
        super().__init__()
"""


class NextQiskit(Qiskit):
    adapter = "next_adapter"


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    (folder / "next_adapter.py").write_text(ADAPTER)
    (folder / "added").mkdir()
    (folder / "added" / "novel.py").write_text(ADDED)
    with Target("qiskit", NextQiskit, [str(folder)]) as opened:
        yield opened


def judgements(target, subject):
    cases = (Case(PROGRAM, target.compiler.draw(subject, PROGRAM, random.Random(seed))) for seed in range(30))
    return {case: Examiner(target).judge(case) for case in cases}


def test_the_list_of_passes_says_which_have_no_contract_and_which_cannot_be_called(target):
    found = {entry.name: (entry.status, "no contract" in entry.reason) for entry in target.compiler.catalogue()}
    assert found["Sound"] == ("fuzzed", True)
    assert found["SabreSwap"] == ("fuzzed", False)
    assert found["NeedsOracle"][0] == "unclassified"


def test_a_sound_pass_may_change_the_meaning_and_refuse_an_argument(target):
    assert {one.verdict for one in judgements(target, "Sound").values()} == {Verdict.PASS, Verdict.REFUSED}


def test_an_internal_error_under_an_argument_from_the_signature_is_a_crash(target):
    failed = {case.settings: one.kind for case, one in judgements(target, "Slips").items() if one.kind}
    assert failed == {Settings((Step("Slips", Data(mode="thorough")),)): Kind.CRASH}


def test_an_ignored_seed_is_found_and_proved_by_a_script(target):
    case, failure = next(pair for pair in judgements(target, "IgnoresSeed").items() if pair[1].kind)
    assert failure.symptom == "another result for the same seed"
    assert triage(target, case, failure, timeout=30).outcome is Outcome.CONFIRMED


def test_an_unlisted_argument_takes_the_contract_of_a_listed_pass(target):
    def keeps_meaning(**options):
        settings = Settings((Step("RemoveIdentityEquivalent", Data(options)),))
        return bool(target.compiler.recipe(PROGRAM, settings).contract.keeps)

    assert keeps_meaning() and not keeps_meaning(approximation_degree=0.5)


def test_a_formula_is_the_same_in_every_run(target):
    source = "circuit = QuantumCircuit(1)\ncircuit.rz(1 - Parameter('a'), 0)"
    assert target.value_of(source, "outline(circuit) == outline(deepcopy(circuit)) != outline(QuantumCircuit(1))")


def test_a_result_is_the_same_whatever_its_ancillas_are_called(target):
    source = (
        "circuit = QuantumCircuit(QuantumRegister(1, 'ancilla'))\n"
        "a, b, c = [outline(transpile(circuit, coupling_map=[[0, 1]], initial_layout=[at])) for at in (0, 0, 1)]"
    )
    assert target.value_of(source, "a == b != c")
