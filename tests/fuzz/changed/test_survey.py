import difflib
import sysconfig
from pathlib import Path

import pytest

from qfuzz.changed.diff import parse_diff
from qfuzz.changed.plan import plan
from qfuzz.changed.survey import survey
from qfuzz.targets.request import TargetRequest, open_target

QISKIT = TargetRequest("qiskit")
SUBJECTS = dict.fromkeys(["BasicSwap", "SabreSwap", "CommutativeCancellation", "RemoveFinalReset", "Decompose"], 1.0)
BASIC_SWAP = "qiskit/transpiler/passes/routing/basic_swap.py"
OWN = """\
from qiskit.transpiler import TransformationPass


def helper(dag):
    if dag.num_qubits() > 1000:
        dag.name = "wide"
    return dag


class Helped(TransformationPass):
    def run(self, dag):
        return helper(dag)


class Spinning(TransformationPass):
    def run(self, dag):
        while True:
            dag.name = "again"
"""


@pytest.fixture(scope="module")
def qiskit():
    with open_target(QISKIT) as target:
        yield target


def diff_to(source, text, path, old_text="None"):
    """A diff that has brought `text` into the source."""
    assert text in source
    old = source.replace(text, old_text, 1)
    return "".join(difflib.unified_diff(old.splitlines(True), source.splitlines(True), f"a/{path}", f"b/{path}"))


def installed_diff(text, path=BASIC_SWAP, old_text="None"):
    return diff_to(Path(sysconfig.get_path("purelib"), BASIC_SWAP).read_text(), text, path, old_text)


def any_change(path):
    return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-before\n+after\n"


def planned(target, text, subjects=SUBJECTS, seconds=60):
    diff = parse_diff(text)
    return plan(diff, {QISKIT: survey(target, diff, subjects, 1, seconds)}, {QISKIT: subjects})


@pytest.mark.parametrize("path", [BASIC_SWAP, f"tools/src/{BASIC_SWAP}", "routing/basic_swap.py"])
def test_the_subject_that_runs_the_line_gets_the_time(qiskit, path):
    found = planned(qiskit, installed_diff("dag.copy_empty_like()", path))
    assert found.subjects == {QISKIT: {"BasicSwap": 1.0}}
    assert not found.unreached and not found.reaches_nothing


def test_a_function_that_no_subject_runs_is_reported(qiskit):
    found = planned(qiskit, installed_diff("dag.copy_empty_like()"), {"RemoveFinalReset": 1.0})
    assert found.reaches_nothing and found.unreached == (f"{BASIC_SWAP} (run): no subject ran it",)
    assert found.subjects == {QISKIT: {"RemoveFinalReset": 1.0}}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (BASIC_SWAP, "does not have this change"),
        ("qiskit/brand_new.py", "does not have this change"),
        ("cirq-core/cirq/no_such_module.py", "no target has this file"),
        ("Cargo.lock", "no target has this file"),
        ("crates/circuit/src/zebra.rs", "no subject is named like"),
    ],
)
def test_code_that_cannot_be_aimed_at_is_not_passed_over(qiskit, path, cause):
    found = planned(qiskit, any_change(path))
    assert found.reaches_nothing and cause in found.unreached[0]
    assert found.subjects[QISKIT].keys() == SUBJECTS.keys()


@pytest.mark.parametrize(
    ("file", "subjects"),
    [("commutation_cancellation.rs", {"CommutativeCancellation"}), ("sabre/heuristic.rs", {"SabreSwap"})],
)
def test_native_files_go_by_name(qiskit, file, subjects):
    found = planned(qiskit, any_change(f"crates/transpiler/src/passes/{file}"))
    assert found.subjects[QISKIT].keys() == subjects and not found.reaches_nothing


def test_docs_tests_and_comments_are_no_code(qiskit):
    paths = ["README.md", "docs/conf.py", "test/python/test_swap.py", "releasenotes/notes/a.yaml", ".github/ci.yml"]
    found = planned(qiskit, "".join(map(any_change, paths)) + installed_diff("This code is", old_text="This is"))
    assert not found.subjects and not found.reaches_nothing
    assert "no code of the compiler" in found.notices[0]


def test_a_rare_branch_and_a_spinning_line_of_a_users_passes(tmp_path):
    (tmp_path / "mine.py").write_text(OWN)
    subjects = {"mine:Helped": 1.0, "mine:Spinning": 1.0}
    with open_target(TargetRequest("qiskit", tuple(subjects), str(tmp_path))) as target:
        rare = planned(target, diff_to(OWN, '"wide"', "src/mine.py"), subjects, seconds=3)
        spinning = planned(target, diff_to(OWN, '"again"', "src/mine.py"), subjects, seconds=3)
    assert rare.subjects[QISKIT]["mine:Helped"] > 0.8 and "changed lines did not run" in rare.notices[-1]
    assert spinning.subjects[QISKIT]["mine:Spinning"] > 0.8
    assert not rare.reaches_nothing and not spinning.reaches_nothing


def test_a_subject_that_takes_few_programs_is_not_left_out(qiskit):
    path = "qiskit/synthesis/arithmetic/adders/cdkm_ripple_carry_adder.py"
    diff = diff_to(Path(sysconfig.get_path("purelib"), path).read_text(), "qc_maj.to_gate()", path)
    adders = {"HalfAdder.ripple_c04": 1.0, "ModularAdder.ripple_c04": 1.0}
    found = planned(qiskit, diff, adders | {"RemoveFinalReset": 1.0})
    assert found.subjects[QISKIT].keys() == adders.keys() and not found.reaches_nothing
