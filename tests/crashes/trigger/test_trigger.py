"""Triggers: what is found, how it is taken out, and which failures it joins and parts."""

from dataclasses import replace

import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.trigger.needs import Need, Trigger, decode_trigger, encode_trigger
from qfuzz.crashes.trigger.traits import TRAITS, operation_names
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.verdict import Kind
from qfuzz.program.expressions import equals
from qfuzz.program.features import EVERYTHING
from qfuzz.program.form import Control, Gate, If, Inverse, Measure, Program
from qfuzz.targets.qiskit.compiler import Qiskit
from support import planted
from support.planted import case_of, gates, planted_target, triaged

LISTED = [entry.finding for entry in choose_baseline(None).entries.values()]
BITS = "[bit for item in compiled.data if item.name == 'measure' for bit in item.clbits]"
ON_A_SECOND_WRITE = f"if len({BITS}) > len(set({BITS})):\n    compiled = compiled.copy_empty_like()"
TWICE = [Measure((0,), (0,)), Measure((1,), (0,))]


def found(monkeypatch, source, body, bits=0, **options):
    monkeypatch.setitem(planted.FAULTS, "Identity", source)
    monkeypatch.setattr("qfuzz.crashes.triage.identity._learnt", {})  # the one target stands for many builds
    return triaged(case_of(Program.of(3, body, bits), "Identity"), **options)


def drops(*names):
    return planted._edit(f"items = [item for item in items if item.name not in {names!r}]")


def test_gates_are_as_general_as_substitution_shows(monkeypatch):
    assert encode_trigger(found(monkeypatch, drops("t"), gates("h 0", "t 0")).trigger) == ["operation: t; instead s"]
    assert found(monkeypatch, drops("t", "s"), gates("h 0", "t 0")).trigger.words == "an s or t gate"


def test_a_relation_is_found_and_a_gate_that_only_shows_the_fault_is_not(monkeypatch):
    trigger = found(monkeypatch, ON_A_SECOND_WRITE, [*gates("x 1"), *TWICE], 1).trigger
    assert trigger.words == "a bit that is written twice"
    (removed,) = trigger.removed(case_of(Program.of(2, [*gates("x 1"), *TWICE], 1)))
    assert operation_names(removed.program) == ["x", "measure", "measure"]


def test_two_bugs_of_one_pass_and_shape_are_parted_even_in_one_case(monkeypatch):
    first = found(monkeypatch, drops("s"), gates("s 0"))
    second = found(monkeypatch, drops("s", "t"), gates("s 0", "t 1"), known=[first])
    assert (second.shape, operation_names(second.case.program)) == (first.shape, ["t"])
    assert second.id != first.id
    assert found(monkeypatch, drops("s", "t"), gates("h 1", "t 1"), known=[first, second]).id == second.id


def test_a_failure_that_a_trigger_explains_is_not_reduced(monkeypatch):
    first = found(monkeypatch, ON_A_SECOND_WRITE, [*gates("x 1"), *TWICE], 1)
    monkeypatch.setattr("qfuzz.crashes.triage.steps.Reducer", None)
    assert found(monkeypatch, ON_A_SECOND_WRITE, [*gates("h 0", "cx 0 2", "x 1"), *TWICE], 1, known=[first]) is first


def test_forms_of_other_shapes_are_joined(monkeypatch):
    first = found(monkeypatch, drops("cy"), gates("cy 0 1"))
    only_with_reads = planted._when("if_else", drops("cy").replace("\n", "\n    "))
    body = [If(equals([0], 1), tuple(gates("x 2"))), *gates("cy 0 1")]
    other = found(monkeypatch, only_with_reads, body, 1, known=[replace(first, script="")])
    assert (other.id, other.shape != first.shape) == (first.id, True)


def test_a_slighter_effect_with_the_trigger_is_joined_and_a_graver_one_is_not(monkeypatch):
    def effect(action, known=()):
        source = planted._when("if_else", f"compiled = compiled.copy()\n    {action}")
        return found(monkeypatch, source, [If(equals([0], 1), ())], 1, known=known)

    wrong, slight = effect("compiled.s(0)"), effect("compiled.rz(0.002, 0)")
    assert (wrong.kind, slight.kind) == (Kind.MISCOMPILE, Kind.PRECISION)
    assert effect("compiled.rz(0.002, 0)", [wrong]).id == wrong.id
    assert effect("compiled.s(0)", [slight]).id != slight.id


def test_a_plainer_form_is_the_same_bug_unless_the_bug_has_spread(monkeypatch):
    def fault(test):
        return f"if 'if_else' in compiled.count_ops() and ({test}):\n    compiled = compiled.copy(); compiled.s(0)"

    idle, measure = If(equals([0], 1), ()), Measure((1,), (0,))
    bug = fault("'measure' in compiled.count_ops() or compiled.data[0].operation.condition[1] == 0")
    first = found(monkeypatch, fault("'measure' in compiled.count_ops()"), [measure, idle], 1)
    plainer = [replace(idle, condition=equals([0], 0))]
    assert len(first.trigger.needs) > 1
    assert found(monkeypatch, bug, plainer, 1, known=[first]).id == first.id
    assert found(monkeypatch, fault("True"), plainer, 1, known=[first]).id != first.id


def test_a_crash_whose_wording_varies_is_one_bug(monkeypatch):
    def crash(words, gate, known=()):
        return found(monkeypatch, planted._when(gate, f"raise IndexError({words!r})"), gates(f"{gate} 0"), known=known)

    first = crash("map::at", "s")
    assert crash("vector::at", "s", [first]).id == first.id != crash("vector::at", "h", [first]).id


def test_a_finding_without_a_trigger_gets_one_when_it_is_needed(monkeypatch):
    old = replace(found(monkeypatch, drops("sx"), gates("sx 0")), trigger=None, script="")
    again = found(monkeypatch, drops("sx"), gates("h 0", "sx 0"), known=[old])
    assert (again.id, again.trigger.words) == (old.id, "an sx gate")


def test_a_fault_that_an_empty_pass_shows_too_is_not_the_passes(monkeypatch):
    monkeypatch.setattr(Qiskit, "empty_step", "DropsTToo")
    assert triaged(case_of(Program.of(1, gates("t 0")), "DropsT")).component == "DropsTToo"


@pytest.mark.parametrize(
    "gate",
    [Gate("dcx", (0, 1), modifiers=(Inverse(), Inverse())), Gate("cu", (0, 1, 2), (1.0, 2.0, 3.0, 1.0), (Control(),))],
)
def test_an_object_that_was_built_wrongly_takes_the_blame_from_its_consumer(monkeypatch, gate):
    listed = next(
        one
        for one in LISTED
        if one.component == Qiskit.invariants_step and one.trigger.present(case_of(Program.of(3, [gate])))
    )
    if planted_target().version != listed.version:
        pytest.skip("another release builds other objects")
    chokes = "if broken_objects(compiled):\n    {}['a missing key']"
    finding = found(monkeypatch, chokes, [*gates("h 0"), replace(gate, style=listed.case.program.body[0].style)])
    assert (finding.component, finding.outcome) == (Qiskit.invariants_step, Outcome.CONFIRMED)


def test_each_listed_case_has_its_trigger_and_loses_it_by_each_removal():
    for finding in LISTED:
        if finding.trigger:
            assert finding.trigger.present(finding.case), finding.id
            removals = list(finding.trigger.removed(finding.case))
            assert len(removals) == len(finding.trigger.needs), finding.id
            assert not any(map(finding.trigger.present, removals))
            assert finding.trigger.words
            assert decode_trigger(encode_trigger(finding.trigger)) == finding.trigger


def test_a_branch_that_writes_its_own_condition_loses_only_that_write():
    need, branch = Need("own condition"), If(equals([0], 1), (Measure((0,), (0,)), Measure((1,), (1,))))
    assert not need.present(case_of(Program.of(2, [TWICE[0], replace(branch, body=branch.body[1:])], 2)))
    (removal,) = need.removals(case_of(Program.of(2, [TWICE[0], branch], 2)))
    assert removal.program.body == (TWICE[0], replace(branch, body=(Measure((0,), (2,)), branch.body[1])))


def test_every_trait_can_be_taken_out_of_generated_programs():
    met, removed = set(), set()
    for seed in range(60):
        case = case_of(nth_program(GENERATORS["grammar"], Request(EVERYTHING), 1, seed))
        for key in TRAITS:
            if Need(key).present(case):
                met.add(key)
                removed.update(key for _ in Need(key).removals(case))
    assert removed == met
    assert len(met) > len(TRAITS) / 2


@pytest.mark.parametrize(
    "texts",
    ["symbol", [1], ["symbols"], ["operation"], ["operation: nogate"], ["operation: x; instead qft"], ["block: x"]],
)
def test_a_bad_stored_trigger_is_refused(texts):
    with pytest.raises(ValueError, match="trigger"):
        decode_trigger(texts)


def test_a_trigger_without_needs_is_false():
    assert (bool(Trigger()), Trigger().words) == (False, "")
