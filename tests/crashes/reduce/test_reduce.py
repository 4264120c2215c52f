import random
from math import pi

import pytest

from qfuzz.crashes.reduce.reducer import Reducer
from qfuzz.crashes.reduce.trial import Trial
from qfuzz.oracles.examine import Examiner
from qfuzz.program.expressions import equals
from qfuzz.program.form import Call, Data, Definition, For, Gate, If, Measure, Power, Program, Register, Symbol
from qfuzz.targets.devices import draw_device
from qfuzz.targets.settings import Case, Settings, Step
from support import planted
from support.planted import case_of, gates, planted_target


def trial_of(case):
    target = planted_target()
    failure = Examiner(target).judge(case)
    assert failure.kind is not None
    return Trial(target, failure, 5)


def haystack(seed):
    rng = random.Random(seed)
    noise = ("h {}", "s {}", "t {}", "x {}", "cx {} {}", "cz {} {}")
    body = gates(*(rng.choice(noise).format(*rng.sample(range(6), 2)) for _ in range(198)))
    for guilty in ("sx {}", "cy {} {}"):
        body.insert(rng.randrange(len(body)), *gates(guilty.format(*rng.sample(range(6), 2))))
    return case_of(Program.of(6, body), "NeedsTwoGates")


@pytest.mark.parametrize("seed", range(6))
def test_two_guilty_gates_among_200_reduce_to_exactly_those(seed):
    case = haystack(seed)
    trial = trial_of(case)
    reducer = Reducer(case, trial)
    program = reducer.run().program
    assert sorted(op.name for op in program.body) == ["cy", "sx"]
    assert program.num_qubits == 2
    assert reducer.finished
    assert trial.calls <= 120


def test_a_spent_allowance_keeps_the_best_so_far():
    case = haystack(0)
    trial = trial_of(case)
    trial.allow(calls=6)
    reducer = Reducer(case, trial)
    best = reducer.run()
    assert (trial.calls, reducer.finished) == (6, False)
    assert 2 < len(best.program.body) < 200
    assert Examiner(planted_target()).judge(best).same_failure(trial.failure)


def test_blocks_names_symbols_steps_options_and_the_device_all_go():
    inner = Definition("odd name", 2, tuple(gates("h 0", "cx 0 1")))
    body = (
        Measure((0,), (0,)),
        If(equals([0], 1), (For((0, 1), (Call(inner, (1, 2)),)),)),
        Gate("rz", (2,), (Symbol("λ"),)),
        Gate("t", (2,)),
    )
    program = Program((Register("a b", 1), Register("z", 2)), (Register("if", 1),), body, (Data({"λ": pi / 3}),))
    steps = (Step("Identity"), Step("DropsT", Data(level=2)), Step("Identity"))
    case = Case(program, Settings(steps, draw_device(random.Random(0), 3)))
    assert Reducer(case, trial_of(case)).run() == case_of(Program.of(1, gates("t 0")), "DropsT")


def test_the_failure_stays_the_same_failure():
    # Without its `s` this case would be a miscompilation, and smaller.
    case = case_of(Program.of(1, gates("t 0", "h 0", "s 0")), "DropsT", "Raises")
    assert Reducer(case, trial_of(case)).run() == case_of(Program.of(1, gates("s 0")), "Raises")


def test_a_fractional_power_stays_only_where_a_whole_one_does_not_fail(monkeypatch):
    drops_powers = "if 'annotated' in compiled.count_ops():\n    compiled = compiled.copy_empty_like()"
    monkeypatch.setitem(planted.FAULTS, "DropsT", drops_powers)
    case = case_of(Program.of(1, [Gate("t", (0,), modifiers=(Power(0.5),), style=2)]), "DropsT")
    (gate,) = Reducer(case, trial_of(case)).run().program.body
    assert gate.modifiers in ((Power(2),), (Power(3),))
