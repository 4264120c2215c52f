"""Conventions, pipelines and errors of functions that users write around Qiskit."""

import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.triage.steps import triage
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Gate, Measure, Program
from qfuzz.targets.own.promise import parse_promise
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.worker.conventions import advice
from support.own_targets import confirmed, gates, judge, open_own

NAMES = """drops_idle reverses reverses_and_drops_t picky rounds drops_t with_a_wrong_pass with_a_known_bug
    misuses_a_pass two_errors exits"""
BUSY = gates("h:0 cx:0,1 s:1 s:1 t:2 x:0 cz:1,2", 3)


@pytest.fixture(scope="module")
def target():
    with open_own("qiskit", *(f"wrappers:{name}" for name in NAMES.split())) as opened:
        yield opened


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("drops_idle", "drops-idle"),
        ("reverses", "relabels"),
        ("picky", "gates=-ccx,-swap features=-reset"),
        ("rounds", "tolerance=0.001"),
    ],
)
def test_a_convention_gets_its_contract_line_and_the_contract_stays(target, name, words):
    assert advice(target, f"wrappers:{name}", 60).endswith(f"--contract '{words}'")
    assert target.compiler.recipe(BUSY, Settings((Step(f"wrappers:{name}"),))).contract == parse_promise("").contract


@pytest.mark.parametrize("name", ["drops_t", "exits"])
def test_a_fault_is_no_convention(target, name):
    assert advice(target, f"wrappers:{name}", 60) == ""


def test_the_words_of_a_promise_read_back():
    promise = parse_promise("phase from-zero distribution relabels gates=h,cx features=-reset qubits=4 tolerance=1e-5")
    assert parse_promise(promise.words) == promise


def test_a_pass_that_relabels_is_still_held_to_the_meaning(target):
    relabelling = target.under("relabels")
    assert judge(relabelling, "wrappers:reverses", BUSY).verdict is Verdict.PASS
    finding = confirmed(relabelling, "wrappers:reverses_and_drops_t", BUSY)
    assert finding.kind is Kind.MISCOMPILE and len(finding.case.program.body) == 1


def test_the_pass_inside_a_function_is_blamed(target):
    assert confirmed(target, "wrappers:with_a_wrong_pass", BUSY).component == "qiskit_passes:CancelTooMuch"


def test_a_listed_bug_inside_a_function_is_that_bug(target):
    known = [entry.finding for entry in choose_baseline(None).of("qiskit")]
    listed, strict = next(one for one in known if one.id == "823a44bb"), target.under("phase")
    case = Case(listed.case.program, Settings((Step("wrappers:with_a_known_bug"),)))
    finding = triage(strict, case, judge(strict, "wrappers:with_a_known_bug", case.program), known=known)
    assert finding.id == listed.id and "wrappers" not in finding.script


def test_a_sound_pass_that_breaks_the_users_contract_is_the_users_fault(target):
    measured = Program.of(1, [Gate("h", (0,)), Measure((0,), (0,))], 1)
    finding = confirmed(target, "wrappers:misuses_a_pass", measured)
    assert finding.component == "RemoveFinalMeasurements in wrappers:misuses_a_pass"


def test_two_errors_in_one_function_have_two_ids(target):
    first, second, again = (confirmed(target, "wrappers:two_errors", gates(text)) for text in ("t:0", "s:0", "h:1 t:1"))
    assert first.id == again.id != second.id


def test_no_process_that_has_run_the_users_code_forks_a_host(target):
    target.host.refresh()
    assert target.value_of("import wrappers", "wrappers.LOADED_IN == os.getpid()")


def test_many_threads_fit_into_the_hosts_memory(target):
    source = """
import threading
from concurrent.futures import ThreadPoolExecutor
together = threading.Barrier(128, timeout=60)
with ThreadPoolExecutor(128) as pool:
    sizes = list(pool.map(lambda _: (len(bytearray(1000)), together.wait())[0], range(128)))
"""
    assert target.value_of(source, "len(sizes)") == 128
