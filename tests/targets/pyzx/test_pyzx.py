import pytest

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind
from qfuzz.program.form import Data
from qfuzz.targets.pyzx import compiler
from qfuzz.targets.registry import DEFAULT_TARGETS, compiler_class
from qfuzz.targets.settings import Case, Settings, Step
from support.own_targets import gates, open_own

pytest.importorskip("pyzx", reason="PyZX is not installed; it comes with the dev extra")


@pytest.fixture(scope="module")
def target():
    with open_own("pyzx") as opened:
        yield opened


def test_it_is_registered_and_is_no_default():
    assert compiler_class("pyzx") is compiler.PyZX and "pyzx" not in DEFAULT_TARGETS


def test_a_deliberate_error_on_a_clifford_gate_is_no_crash(target):
    settings = Settings((Step("phase_block_optimize", Data(pre_optimize=False)),))
    assert Examiner(target).judge(Case(gates("x:0"), settings)).kind is Kind.UNEXPECTED_REFUSAL
