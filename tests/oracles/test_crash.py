import signal
from types import SimpleNamespace

import pytest

from qfuzz.oracles.crash import judge_death, judge_exception, scrub
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.targets.compiler import Refusal
from qfuzz.targets.host.answers import Died, Raised
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.tket.compiler import Tket

COMPILER = SimpleNamespace(
    deliberate_in=lambda settings: ("SdkError",),
    is_uncontracted=lambda step: False,
    own_site=lambda raised, settings: "",
    checking_frames="",
    native_errors="RuntimeError: ",
    operation_names="CX|Measure",
    refusals=(
        Refusal("SdkError", "too wide"),
        Refusal("SdkError", "no loops", ("Router",)),
        Refusal("SdkError", "not yet", undocumented=True),
    ),
)
IN_SDK = [["<case>", "<module>", 1], ["sdk.passes", "run", 10], ["numpy.linalg", "eig", 5]]


def judge(error, message, *, stage="compile", frames=IN_SDK, step="Optimiser", in_call=False):
    classes = [*error.split(), "Exception"]
    raised = Raised(classes=classes, message=message, stage=stage, frames=frames, component=step, in_call=in_call)
    return judge_exception(raised, COMPILER, Settings((Step(step),)))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("gate 'g' takes 1 parameter, not 0", "gate 'f' takes 2 parameters, not 1"),
        ("index 3 is out of bounds for size 2", "index 17 is out of bounds for size 11"),
        ("no gate 'foo' in Circuit(q[0], (1, 2))", "no gate 'a b' in Circuit()"),
        ("object at 0x7f00 holds -1.5e-3", "object at 0xABC123 holds 2"),
        ("panicked at /a/b/c/lib.rs:10:2", "panicked at /x/y/lib.rs:99:1"),
        ("cannot convert this operation: H on q", "cannot convert this operation: measure"),
        ("record for key=c not found", "record for key=flag_1 not found"),
        ("record for key=c not found", 'record for key=a"b-1 not found'),
        ("cannot swap with sdk.Rz(0.5)", "cannot swap with sdk.Box(\n  inner)"),
        ("the 'A' object has no attribute 'b'", "the 'Other' object has no attribute 'b'"),
        ("bad angle\nfirst detail", "bad angle\nsecond"),
    ],
)
def test_scrubbing_removes_what_belongs_to_one_case(first, second):
    assert scrub(first) == scrub(second)
    assert scrub(first).split()[0] == first.split()[0]


def test_scrubbing_keeps_the_wording():
    assert scrub("'unable to synthesize \"u\"'") == "unable to synthesize …"
    assert scrub("TranspilerError: 'the layout is missing'") == "TranspilerError: the layout is missing"
    assert scrub("u3 isn't supported") != scrub("u2 isn't supported")
    assert scrub("'Clifford' object has no attribute 'name'") == "… object has no attribute …"
    assert scrub("<Qubit uid=7> is not in list") == "… is not in list"
    assert scrub("") == ""


def test_refusals_match_by_class_message_and_step():
    assert judge("RoutingError SdkError", "the gate is too wide").verdict is Verdict.REFUSED
    assert judge("KeyError", "the gate is too wide").kind is Kind.CRASH
    assert judge("SdkError", "no loops", step="Router").verdict is Verdict.REFUSED
    assert judge("SdkError", "no loops").kind is Kind.UNEXPECTED_REFUSAL
    assert judge("SdkError", "not yet").kind is Kind.UNEXPECTED_REFUSAL


def test_a_crash_is_placed_at_the_compilers_innermost_frame():
    crash = judge("IndexError", "index 4 out of range")
    assert (crash.kind, crash.site, crash.component) == (Kind.CRASH, "sdk.passes.run", "Optimiser")
    assert crash.same_failure(judge("IndexError", "index 9 out of range"))
    assert not crash.same_failure(judge("KeyError", "index 4 out of range"))


def test_rejecting_its_own_output_is_a_crash():
    assert judge("SdkError", "bad circuit", stage="bind").kind is Kind.CRASH


def test_our_own_mistakes_are_errors():
    assert judge("TypeError", "takes no arguments", frames=IN_SDK[:1]).verdict is Verdict.ERROR
    assert judge("KeyError", "q", stage="read").verdict is Verdict.ERROR
    assert judge("TypeError", "takes no arguments").kind is Kind.CRASH


def test_deaths():
    assert judge_death(Died(-signal.SIGPROF, ""), 3).kind is Kind.HANG
    assert judge_death(Died(-signal.SIGKILL, ""), 3).verdict is Verdict.UNDECIDED
    assert judge_death(Died(70, "Traceback (most recent call last):"), 3).verdict is Verdict.ERROR
    assert judge_death(Died(-signal.SIGSEGV, "an earlier warning"), 3).symptom == "SIGSEGV"
    aborted = judge_death(Died(-signal.SIGABRT, "Assertion 'n > 0' (a.cpp : 7) failed\nFatal Python error: Aborted"), 3)
    assert (aborted.kind, aborted.symptom) == (Kind.CRASH, "SIGABRT: n > 0")


def test_frames_that_only_dispatch_are_not_the_site():
    for inner in (["sdk.gates.rx", "__array__", 3], ["sdk.protocols.unitary", "unitary", 3], ["copy", "deepcopy", 3]):
        assert judge("KeyError", "0", frames=[*IN_SDK[:2], inner]).site == "sdk.passes.run"


def test_a_native_error_is_one_bug_through_any_python_caller():
    assert judge("RuntimeError", "bad optional access", frames=IN_SDK[:2], in_call=True).site == ""
    assert judge("RuntimeError", "raised in Python", frames=IN_SDK[:2]).site == "sdk.passes.run"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1 args provided, but CX requires 2", "3 args provided, but Measure(p/pi) requires 2"),
        ("Cannot decompose CX(0, theta, 0)", "Cannot decompose CX(0, 0, a)"),
        ("Error trying to simulate Measure q[0] --> c[0];", "Error trying to simulate CX q[2], q[0];"),
    ],
)
def test_the_operation_that_a_message_names_is_no_part_of_its_symptom(first, second):
    assert judge("RuntimeError", first).symptom == judge("RuntimeError", second).symptom
    assert judge("RuntimeError", "CX is wide").symptom != judge("RuntimeError", "CX is unknown").symptom


@pytest.mark.parametrize(
    ("error", "message", "step"),
    [
        ("NotImplementedError", "OPENQASM registers must use a single index", "circuit_to_qasm_str"),
        ("RuntimeError", "Invalid gate in input of AAS routing: Phase", "AASRouting"),
        ("RuntimeError", "Cannot add conditions to an implicit wireswap", "RebaseCustom"),
        ("NotImplementedError", "Range can only be bounded on one side.", "circuit_to_qasm_str"),
        ("RuntimeError", "Cannot compute transpose: ECR", "Circuit.transpose"),
    ],
)
def test_what_tket_declines_on_purpose_is_no_crash(error, message, step):
    raised = Raised(classes=[error], message=message, stage="compile", frames=IN_SDK, component=None)
    assert judge_exception(raised, Tket, Settings((Step(step),))).verdict is Verdict.REFUSED
