import math
import random
from dataclasses import replace

import pytest

from qfuzz.files.sameness import judge
from qfuzz.oracles.equivalence import compare, find_witness
from qfuzz.oracles.limits import CAMPAIGN, THOROUGH, Undecided
from qfuzz.program.form import Bits, Control, For, Gate, If, Measure, Power, Program, Reset, While
from qfuzz.program.gates import GATES
from qfuzz.targets.contract import DISTRIBUTION, EXACT, FROM_ZERO
from support.circuits import gate, measure, program

FAMILIES = {"clifford": ("h", "s", "cx", "cz"), "reversible": ("x", "cx", "ccx"), "general": ("h", "t", "cx", "sx")}
SIZES = (1e-5, 1e-3, 0.1, math.pi)
# As the budget of `equiv`, but small enough that the widths past the state vector start early.
QUICK = replace(THOROUGH, amplitudes=1 << 16, work=2e8, search=1e9)


def drawn(rng, family, width):
    names = [name for name in FAMILIES[family] if GATES[name].num_qubits <= width]
    gates = (gate(name, *rng.sample(range(width), GATES[name].num_qubits)) for name in rng.choices(names, k=width))
    return [*(gate("x", qubit) for qubit in range(width)), *gates]


def controlled(name, qubits, *params, rng=None):
    values = tuple((rng or random.Random(len(qubits))).choices((0, 1), k=len(qubits) - 1))
    return Gate(name, tuple(qubits), params, (Control(values),) if values else ())


def faults(rng, width, size):
    """Each turns a qubit about X by `size` on some input, which a measurement straight after it sees too."""
    qubits, rounds = rng.sample(range(width), width), min(40, math.ceil(size / 9e-7))
    yield controlled("rx", qubits[:1], size)
    yield controlled("rx", qubits[:9], size, rng=rng)
    yield controlled("rx", qubits, size, rng=rng)
    yield For(tuple(range(rounds)), (gate("rx", qubits[0], min(size / rounds, 9e-7)),))


def everything_measured(width):
    return [measure(qubit, qubit) for qubit in range(width)]


def is_proved_equal(source, output, **options):
    try:
        found = compare(source, output, **options)
    except Undecided:
        return False
    return found.proved and not found.exceeds(1e-6)


@pytest.mark.parametrize("measured", [False, True])
@pytest.mark.parametrize("width", range(1, 41))
def test_no_planted_fault_is_proved_equivalent(width, measured):
    rng, ends = random.Random(width), everything_measured(width) if measured else []
    for size in SIZES:
        for fault in faults(rng, width, size):
            body = drawn(rng, rng.choice(list(FAMILIES)), width)
            place = len(body) if measured else rng.randint(0, len(body))
            source, output = program(*body, *ends), program(*body[:place], fault, *body[place:], *ends)
            assert not is_proved_equal(source, output, budget=QUICK, enough=1e-6), (size, fault)
    body = drawn(rng, "clifford", width)
    assert is_proved_equal(program(*body, *ends), program(gate("h", 0), gate("h", 0), *body, *ends), budget=QUICK)


@pytest.mark.parametrize("budget", [CAMPAIGN, THOROUGH])
def test_a_fault_on_one_input_is_found_behind_measurements(budget):
    body = gate("t", 0), *everything_measured(16)
    source, output = program(*body), program(controlled("x", range(16)), *body)
    assert compare(source, output, budget=budget).distance > 0.5
    assert find_witness(source, output, budget=budget).distance > 0.5
    slight = program(controlled("rx", range(16), 1e-4), *body)
    assert compare(source, slight, budget=budget).exceeds(1e-6)


@pytest.mark.parametrize(
    "ending",
    [
        everything_measured(13),
        [measure(0, 0), If(Bits((0,)), (gate("h", 1),)), Reset((2,))],
        [While(Bits((0,)), (gate("h", 0), measure(0, 0)), body_first=True)],
    ],
)
def test_equal_dynamic_programs_are_proved(ending):
    width = 6 if isinstance(ending[0], While) else 13
    body = drawn(random.Random(0), "general", width)
    source, output = (
        program(*body, *ending),
        program(*body, gate("rx", 1, 0.3), gate("rx", 1, -0.3), gate("t", 0), *ending),
    )
    if isinstance(ending[0], While):
        source = program(*body, gate("t", 0), *ending)
    for contract in (EXACT, DISTRIBUTION):
        found = compare(source, output, contract, THOROUGH)
        assert (found.proved, found.method, found.bound <= 1e-6) == (True, "state vector", True)


@pytest.mark.parametrize("angle", [1e-9, 1e-7, 1e-6])
def test_the_bound_covers_the_worst_input(angle):
    body = drawn(random.Random(1), "general", 11)
    found = compare(program(*body), program(*body, controlled("p", range(11), angle / 2)), budget=THOROUGH)
    assert found.proved
    assert 0.99 * angle / 2 <= found.bound <= 1e-6


def test_a_gate_with_many_controls_is_aimed_at():
    body = drawn(random.Random(2), "reversible", 36)
    assert judge(program(*body), program(*body, controlled("x", range(5, 25)))).verdict == "different"


def test_a_sample_is_undecided_unless_it_is_allowed():
    body = *drawn(random.Random(3), "reversible", 30), gate("ccx", 0, 1, 2)
    too_wide_to_cancel = Gate("x", tuple(range(12)), (), (Control((1,) * 11),))
    source, output = program(*body), program(*body, too_wide_to_cancel, too_wide_to_cancel)
    plain, allowed = judge(source, output), judge(source, output, allow_sampled=True)
    assert (plain.verdict, plain.proved, plain.method) == ("undecided", False, "product states")
    assert (allowed.verdict, allowed.proved) == ("equivalent", False)
    assert next(allowed.lines()).startswith("equivalent on a sample")
    assert compare(source, output, FROM_ZERO).proved


@pytest.mark.parametrize("width", [15, 40])
def test_what_is_rounded_to_a_clifford_gate_adds_up(width):
    layer = [gate("h", qubit) for qubit in range(width)]
    drifting = program(*layer, For(tuple(range(200)), (gate("rz", 0, 9e-7),)))
    assert compare(program(*layer), drifting).distance == pytest.approx(9e-5, rel=0.05)
    slight = compare(program(*layer), program(*layer, gate("rz", 0, 2e-7)))
    assert (slight.method, slight.proved) == ("stabilisers", True)
    assert 1e-7 <= slight.bound <= 1e-6


def test_a_phase_that_is_not_seen_is_not_proved():
    for width, phase in [(15, pytest.approx(1.0)), (30, None)]:
        # A rotation about the parity of all qubits, gathered at either end: only a tableau shows these to be equal.
        sides = []
        for qubits in (range(width), range(width)[::-1]):
            ladder = [gate("cx", qubit, qubits[-1]) for qubit in qubits[:-1]]
            sides.append([*ladder, gate("s", qubits[-1]), *ladder])
        found = compare(program(*sides[0]), program(*sides[1], gate("gphase", 1.0)), EXACT)
        assert (found.phase, found.proved, found.misses_phase) == (phase, width == 15, width == 30)


def test_a_wide_program_with_classical_control_equals_itself():
    body = *(gate("h", qubit) for qubit in range(30)), *everything_measured(30), If(Bits((0,)), (gate("t", 1),))
    result = judge(program(*body), program(*body))
    assert (result.verdict, result.proved, result.method) == ("equivalent", True, "same operations")


@pytest.mark.parametrize("seed", range(8))
def test_oversized_programs_are_undecided_or_right(seed):
    rng = random.Random(seed)
    width, rounds = rng.choice([(20, 2000), (300, 100), (3000, 1), (50_000, 1)])
    qubits = tuple(range(width))
    ops = [Measure(qubits, qubits), Reset(qubits), *(gate("h", qubit) for qubit in qubits), gate("cx", width - 1, 0)]
    body = For(tuple(range(rounds)), tuple(op for op in ops if rng.random() < 0.9))
    assert not is_proved_equal(
        Program.of(width, [body], width), Program.of(width, [body, gate("s", 0), gate("h", 0)], width)
    )


def test_too_many_wide_matrices_are_declined():
    many = program(For(tuple(range(100)), (Gate("qft", tuple(range(10)), (), (Power(1),)),)))
    with pytest.raises(Undecided, match="too many wide gates"):
        compare(many, many)
