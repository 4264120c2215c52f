"""Missed optimisations and exploding time: real cases, planted faults, and the measure of growth."""

import math
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.crashes.triage.steps import triage
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.features import EVERYTHING
from qfuzz.program.form import Gate, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.devices import grid, line
from qfuzz.targets.host import growth
from qfuzz.targets.quality.claims import Scales
from qfuzz.targets.quality.routing import draw_fitting_device, swapless_placement
from qfuzz.targets.quality.subjects import Comparison, Quality, padded, step
from qfuzz.targets.settings import Case, Device, Settings, decode_case, encode_case
from qfuzz.targets.target import Target
from qfuzz.targets.tket.quality import TketQuality

CANCELLING = Program.of(3, [Gate("h", (2,)), Gate("cx", (0, 1)), Gate("cx", (0, 1)), Gate("rz", (2,), (0.3,))])


def factor_for(monkeypatch, cost, pauses=()):
    """On a clock that each call moves on by `cost(size)`, and by a second more at the calls in `pauses`."""
    clock = SimpleNamespace(now=0.0, calls=0, thread_time=lambda: 0.0)
    clock.process_time = lambda: clock.now

    def call(size):
        clock.calls += 1
        clock.now += cost(size) + (clock.calls in pauses)

    monkeypatch.setattr(growth, "time", clock)
    return growth.time_doubling(lambda size: size, call, 32)[2], clock.now


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("scale", [1e-5, 1e-3, 0.004])
def test_polynomial_time_does_not_explode_even_with_a_pause(monkeypatch, degree, scale):
    for pause in range(12):
        assert factor_for(monkeypatch, lambda size: 0.005 + scale * size**degree, [pause])[0] < Scales.EXPLOSIVE


@pytest.mark.parametrize("base", [1.35, 2, 4])
@pytest.mark.parametrize("speed", [0.5, 1, 4])
def test_exponential_time_explodes_and_is_not_followed_for_long(monkeypatch, base, speed):
    factor, spent = factor_for(monkeypatch, lambda size: speed * (0.004 + 1e-4 * math.pow(base, size)))
    assert factor >= Scales.EXPLOSIVE and spent < 3


def test_a_queko_program_gets_a_device_on_which_it_needs_no_swap():
    found = 0
    for number in range(30):
        program = nth_program(GENERATORS["queko"], Request(EVERYTHING), 1, number)
        try:
            device = draw_fitting_device(random.Random(number), program)
        except Declined:
            continue
        found, nodes = found + 1, swapless_placement(program, device)
        pairs = {frozenset(nodes[qubit] for qubit in gate.qubits) for gate in program.body if len(gate.qubits) == 2}
        assert len(set(nodes)) == program.num_qubits and pairs <= set(map(frozenset, device.edges))
    assert found >= 20


def test_a_triangle_fits_no_line_and_no_grid():
    triangle = Program.of(3, [Gate("cx", pair) for pair in ((0, 1), (1, 2), (2, 0))])
    assert [swapless_placement(triangle, Device(9, tuple(shape(9)))) for shape in (line, grid)] == [None, None]


class Planted(Quality):
    """A rebase stands in for an optimiser that does nothing, and a circuit that doubles for exploding work."""

    comparisons = (
        Comparison("level", "a real optimiser", (step("RebaseTket"),), (step("RemoveRedundancies"),)),
        *padded(step("RemoveRedundancies")),
    )
    entanglers = TketQuality.entanglers
    axes = {"gates": "circuit = unit.copy()\nfor _ in range(2**size):\n    circuit.append(unit)"}  # noqa: RUF012


@pytest.fixture(scope="module")
def target():
    with Target("tket", extras=[Planted]) as opened:
        yield opened


def drawn(target, subject, program=CANCELLING):
    return Case(program, target.compiler.draw(subject, program, random.Random(0)))


def test_a_missed_optimisation_is_reduced_stored_proved_and_replayed(target):
    case = decode_case(encode_case(drawn(target, "quality.level")))
    finding = triage(target, case, Examiner(target).judge(case))
    assert (finding.kind, finding.component, finding.outcome) == (Kind.QUALITY, "RebaseTket", Outcome.CONFIRMED)
    assert len(finding.case.program.body) == 2 and finding.script.count("\n") < 30
    assert replay(target, finding, 3).result is Replayed.STILL_FAILS


def test_another_circuit_with_the_same_symptom_is_the_same_finding(target):
    other = Program.of(2, [Gate("cz", (0, 1)), Gate("cz", (1, 0))] * 2)
    first, second = drawn(target, "quality.level"), drawn(target, "quality.level", other)
    finding = triage(target, first, Examiner(target).judge(first))
    assert triage(target, second, Examiner(target).judge(second), known=[finding]).id == finding.id


def test_padding_that_is_removed_passes(target):
    assert Examiner(target).judge(drawn(target, "quality.padding")).verdict is Verdict.PASS


def test_a_wrong_rival_is_no_evidence(target):
    case = drawn(target, "quality.level", Program.of(2, [Gate("cx", (0, 1)), Gate("cx", (1, 0))]))
    recipe = target.compiler.recipe(case.program, case.settings)
    emptied = replace(recipe, source=recipe.source.replace("achievable =", "compiled = Circuit(2)\nachievable ="))
    (result,) = Examiner(target).open(case.program).run([(case.settings, emptied)])
    assert result.judgement.verdict is Verdict.UNDECIDED and "miscompile" in result.judgement.message


def test_reduction_cannot_weaken_the_steps_under_test(target):
    settings = drawn(target, "quality.padding").settings
    with pytest.raises(Declined):
        target.compiler.recipe(CANCELLING, Settings((step("RebaseTket"), settings.steps[-1])))


def test_work_that_doubles_with_each_size_is_found_and_proved(target):
    case = Case(CANCELLING, Settings((step("SynthesiseTket"), step("quality.time-by-gates"))))
    finding = triage(target, case, Examiner(target, 10).judge(case), seconds=0, timeout=100)
    assert (finding.kind, finding.component, finding.outcome) == (Kind.QUALITY, "SynthesiseTket", Outcome.CONFIRMED)
