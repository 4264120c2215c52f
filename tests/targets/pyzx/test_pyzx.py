from dataclasses import replace

import pytest

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data
from qfuzz.program.walk import count_ops
from qfuzz.targets.pyzx import compiler
from qfuzz.targets.registry import DEFAULT_TARGETS, compiler_class
from qfuzz.targets.settings import Case, Settings, Step
from support.own_targets import confirmed, gates, judge, judge_generated, open_own, status_of_script

pytest.importorskip("pyzx", reason="PyZX is not installed; it comes with the dev extra")
CLIFFORD_T = gates("h:0 t:0 cx:0,1 tdg:1 s:1 cz:1,2 h:2 t:2 x:0 cx:2,0 sdg:0 t:0", 3)


@pytest.fixture(scope="module")
def target():
    with open_own("pyzx") as opened:
        yield opened


def test_it_is_registered_and_is_no_default():
    assert compiler_class("pyzx") is compiler.PyZX and "pyzx" not in DEFAULT_TARGETS


def test_its_gates_are_built_and_read_as_it_defines_them(target):
    target.check_gates()
    judgements = judge_generated(target, "to_basic_gates", 40)
    assert len(judgements) == 40 and {judgement.verdict for judgement in judgements} == {Verdict.PASS}


@pytest.mark.parametrize("name", [entry.name for entry in compiler.PASSES])
def test_each_pass_runs(target, name):
    assert judge(target, name, CLIFFORD_T).verdict is Verdict.PASS


def test_a_planted_fault_is_reduced_and_proved(target, monkeypatch, tmp_path):
    entry = replace(target.compiler.entries["adjoint"], source="compiled = circuit.adjoint()")
    monkeypatch.setitem(target.compiler.entries, "adjoint", entry)
    finding = confirmed(target, "adjoint", CLIFFORD_T)
    assert finding.kind is Kind.MISCOMPILE and count_ops(finding.case.program) <= 2
    assert status_of_script(finding, tmp_path) == 1


def test_a_deliberate_error_on_a_clifford_gate_is_no_crash(target):
    settings = Settings((Step("phase_block_optimize", Data(pre_optimize=False)),))
    assert Examiner(target).judge(Case(gates("x:0"), settings)).kind is Kind.UNEXPECTED_REFUSAL
