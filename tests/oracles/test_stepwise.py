from dataclasses import replace

import pytest

from qfuzz.oracles import claims
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.stepwise import follow
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.contract import EXACT, UP_TO_PHASE
from qfuzz.targets.devices import line
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.settings import Case, Device, Settings, Step
from support.planted import gates, planted_target

SOURCE = Program.of(2, gates("h 0", "cx 0 1"))


def stage(name, *more, width=2, final=(0, 1)):
    ops = [op if isinstance(op, Gate) else gates(op)[0] for op in more]
    return name, Output(Program.of(width, [*SOURCE.body, *ops]), final)


def test_layouts_and_spare_wires_are_followed():
    stages = [stage("Route", "swap 1 2", width=3, final=(0, 2)), stage("Back", "swap 0 1", final=(1, 0))]
    found, guilty = follow(SOURCE, stages[:1], EXACT, 1e-6)
    assert found.proved and found.bound <= 1e-6 and guilty is None
    assert follow(SOURCE, stages[1:], EXACT, 1e-6)[0].distance == 0


def test_a_layout_may_renumber_the_spare_wires():
    routed = stage("Route", "swap 1 2", "swap 2 3", "swap 1 2", width=4, final=(0, 3))
    renumbered = stage("Layout", "swap 1 3", "swap 3 2", "swap 1 3", width=4, final=(0, 2))
    assert follow(SOURCE, [routed, renumbered], UP_TO_PHASE, 1e-6)[0].proved


def test_the_pass_that_fails_gets_the_blame():
    stages = [stage("Sound", "x 0", "x 0"), stage("Faulty", "t 1"), stage("Later", "t 1", "h 0", "h 0")]
    found, guilty = follow(SOURCE, stages, UP_TO_PHASE, 1e-6)
    assert (guilty, found.exceeds(0.3)) == ("Faulty", True)


@pytest.mark.parametrize(
    ("stages", "reason"),
    [
        ([stage("Breaks", "t 1"), stage("Mends")], "one may undo another"),
        ([stage(f"Drifts{n}", Gate("rx", (0,), (n * 1.6e-3,))) for n in (1, 2, 3)], "add up"),
        # The second is right, but only because the spare wire is 0.
        ([stage("Widens", "x 2", "x 2", width=3), stage("Borrows", "cx 2 0", width=3)], "Borrows"),
    ],
)
def test_what_the_steps_do_not_settle_is_undecided(stages, reason):
    with pytest.raises(Undecided, match=reason):
        follow(SOURCE, stages, UP_TO_PHASE, 1e-3)


def test_phases_add_up():
    stages = [stage(f"Turns{n}", Gate("gphase", (), (n * 0.25,))) for n in (1, 2)]
    assert follow(SOURCE, stages, EXACT, 1e-6)[0].phase == pytest.approx(0.5)


_SPOILS = """\
def spoilt(self, dag):
    dag.apply_operation_back(SGate(), dag.qubits[:1])
    return dag
InverseCancellation.run = spoilt
"""


@pytest.mark.parametrize("fault", ["", _SPOILS])
def test_a_preset_that_is_undecided_as_a_whole_is_judged_by_its_passes(monkeypatch, fault):
    def undecided(contract, given, answer):
        raise Undecided("too wide")

    def spoilt(self, plan, write=Qiskit.write):
        return replace(write(plan), source=fault + write(plan).source)

    monkeypatch.setattr(claims, "_judge_circuits", undecided)
    monkeypatch.setattr(Qiskit, "write", spoilt)
    program = Program.of(16, gates(*(f"h {q}" for q in range(16)), *(f"cx {q} {(q + 5) % 16}" for q in range(16))))
    device = Device(16, tuple(line(16)), basis=("rz", "sx", "x", "cx"))
    settings = Settings((Step("transpile", Data(optimization_level=1, seed=1)),), device)
    try:
        judgement = Examiner(planted_target(), 20).judge(Case(program, settings))
    finally:
        planted_target().host.refresh()
    expected = (Verdict.FAIL, Kind.MISCOMPILE, "InverseCancellation") if fault else (Verdict.PASS, None, None)
    assert (judgement.verdict, judgement.kind, judgement.component) == expected, judgement.message
