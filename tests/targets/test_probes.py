"""Which statements count towards reach, and which of a host's calls are recorded."""

import ast
from dataclasses import replace

import pytest

from qfuzz.program.form import Gate, Program
from qfuzz.reach.measure import measure
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.host.reach.retiring import without
from qfuzz.targets.host.reach.statements import HITS, add_probes
from qfuzz.targets.request import TargetRequest, open_target

SOURCE = '''\
def scale(values, factor=2, strict=False):
    """Stays the docstring."""
    total = 0
    for value in values:
        if value < 0:
            raise ValueError(value)
        share = 1 / value
        total += share * factor
    try:
        return int(total)
    except OverflowError:
        return None

class Box:
    side = 1
    def __repr__(self):
        return "Box"
    def draw(self):
        return "[]"
    def representative(self):
        return self
    def abstract(self):
        raise NotImplementedError
'''
BELL = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])


def probed():
    functions, scope = add_probes(tree := ast.parse(SOURCE), "m"), {HITS: {}}
    exec(compile(tree, "m.py", "exec"), scope)
    return functions, scope


def lines_run(functions, scope):
    runs = functions[0].runs
    return sorted(line for mark in runs if f"m:scale:{mark}" in scope[HITS] for line in runs[mark])


def test_only_statements_in_functions_count_and_not_raising_or_drawing():
    functions, scope = probed()
    counted = {one.name: sorted(line for lines in one.runs.values() for line in lines) for one in functions}
    assert counted == {"scale": [3, 4, 5, 7, 8, 9, 10, 12], "Box.representative": [21]}
    assert scope[HITS] == {}
    assert scope["scale"].__doc__ == "Stays the docstring."


def test_a_statement_after_an_error_is_not_taken_as_run_and_the_error_keeps_its_line():
    functions, scope = probed()
    with pytest.raises(ZeroDivisionError) as raised:
        scope["scale"]([0])
    assert raised.tb.tb_next.tb_lineno == 7
    assert lines_run(functions, scope) == [3, 4, 5]
    assert scope["scale"]([1, 1]) == 4
    assert lines_run(functions, scope) == [3, 4, 5, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("arguments", "met"), [((), []), ((2, False), []), ((3,), ["factor"]), ((2.0, True), ["factor", "strict"])]
)
def test_an_argument_is_met_by_another_value_than_its_default(arguments, met):
    _, scope = probed()
    scope["scale"]([], *arguments)
    assert [name for name in ("factor", "strict") if f"m:scale:{name}" in scope[HITS]] == met


def test_a_retired_probe_is_silent_and_changes_nothing_else():
    functions, scope = probed()
    scale = scope["scale"]
    scale([], 3)
    scale.__code__ = without(set(scope[HITS]), scale.__code__)
    scope[HITS].clear()
    assert [scale([1, 1], 3) for _ in range(50)] == [6] * 50
    assert lines_run(functions, scope) == [5, 7, 8] and "m:scale:factor" not in scope[HITS]


@pytest.fixture(scope="module")
def tket():
    with open_target(TargetRequest("tket"), probed=True) as target:
        yield target


def called(target, recipe, is_recording=True):
    target.host.is_recording = is_recording
    (reply,) = target.run(BELL, [recipe], 30)
    return reply, {probe.partition(":")[2] for probe in target.host.take_reached()}


def test_only_judged_calls_are_recorded_and_compiled_functions_too(tket):
    source = "compiled = circuit.copy()\nSynthesiseTket().apply(compiled)\nKAKDecomposition(allow_swaps=False)"
    recipe = Recipe(source, EXACT, guard="circuit.depth()", problems="[] * compiled.n_2qb_gates()")
    assert called(tket, recipe, is_recording=False)[1] == set()
    _, names = called(tket, recipe)
    assert {"SynthesiseTket:0", "BasePass.apply:0", "KAKDecomposition:allow_swaps"} <= names
    assert names.isdisjoint({"Circuit.depth:0", "Circuit.n_2qb_gates:0", "Circuit.get_commands:0"})
    assert "KAKDecomposition:cx_fidelity" not in names
    tket.host.refresh()
    assert "SynthesiseTket:0" not in called(tket, recipe)[1]
    assert called(tket, replace(recipe, source="compiled = circuit.dagger()"))[1] == {"Circuit.dagger:0"}


def test_counting_a_compiled_function_leaves_its_error_as_it_is(tket):
    recipe = Recipe("compiled = circuit.CX(0, 0)", EXACT)
    tket.host.refresh()
    plain, counted = (called(tket, recipe, is_recording)[0].answer for is_recording in (False, True))
    assert plain.in_call and plain == counted


def test_a_compiled_method_loses_its_wrapper_once_it_is_recorded(tket):
    is_wrapped = "hasattr(Circuit.flatten_registers, '__wrapped__')"
    called(tket, Recipe("compiled = circuit.copy()", EXACT))
    assert tket.value_of("", is_wrapped) is True
    _, names = called(tket, Recipe("compiled = circuit.copy()\ncompiled.flatten_registers()", EXACT))
    assert "Circuit.flatten_registers:0" in names and tket.value_of("", is_wrapped) is False


def test_a_compiled_function_is_listed_under_the_name_that_is_recorded(tket):
    tket.host.is_recording = True
    list(tket.run(BELL, [Recipe("compiled = circuit.transpose()", EXACT)], 30))
    met = {one.name: one.is_met for one in measure(tket, set(tket.host.take_reached())).measured.functions}
    assert met["Circuit.transpose"] and not met["RemoveRedundancies"]
