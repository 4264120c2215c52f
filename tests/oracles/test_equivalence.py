import math
from dataclasses import replace
from math import pi

import numpy as np
import pytest

from qfuzz.oracles.equivalence import Output, compare, find_witness
from qfuzz.oracles.limits import CAMPAIGN, Undecided, Undefined
from qfuzz.oracles.reference import distribution_of, unitary_of
from qfuzz.program import form
from qfuzz.program.form import Bits, Control, Data, Gate, If, Logic, Reset, While
from qfuzz.targets.contract import DISTRIBUTION, FROM_ZERO
from support.circuits import gate, measure, program

H, X, Z, BIT = gate("h", 0), gate("x", 0), gate("z", 0), Bits((0,))
BELL = H, gate("cx", 0, 1)
NOTHING = pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("angle", [1e-7, 1e-4, 0.1, 1.0])
def test_the_distance_is_linear_in_a_wrong_angle(angle):
    source, output = (program(*BELL, gate("rz", 1, turn), gate("h", 2)) for turn in (0.3, 0.3 + angle))
    exact = 2 * math.sin(angle / 4)
    assert 0.999 * exact <= compare(source, output).distance <= 1.6 * exact


def test_a_fault_on_one_basis_state_is_refined_to_its_full_size():
    layer = [gate("h", qubit) for qubit in range(10)]
    faulty = Gate("p", tuple(range(10)), (0.5,), (Control((1,) * 9),))
    assert compare(program(*layer), program(*layer, faulty)).distance == pytest.approx(2 * math.sin(0.25), rel=0.01)


def test_the_global_phase_is_reported_apart():
    result = compare(program(gate("rz", 0, 0.8)), program(gate("p", 0, 0.8)))
    assert (result.distance, result.phase) == (NOTHING, pytest.approx(0.4))
    assert compare(program(H, measure(0, 0)), program(H, gate("gphase", 1.0), measure(0, 0))).phase is None


@pytest.mark.parametrize("idle", [0, 9])
def test_a_permutation_is_read_in_one_direction(idle):
    body = gate("rx", 0, 0.3), gate("cx", 0, 1), gate("t", 2)
    source, moved = program(*body, qubits=3 + idle), program(*body, gate("swap", 0, 1), gate("swap", 0, 2))
    rest = tuple(range(3, 3 + idle))
    assert compare(source, Output(moved, (1, 2, 0, *rest))).distance == NOTHING
    assert compare(source, Output(moved, (2, 0, 1, *rest))).distance > 0.5


def test_an_ancilla_starts_and_must_end_in_zero():
    source, through = program(gate("cz", 0, 1)), (gate("ccx", 0, 1, 2), gate("z", 2))
    assert compare(source, program(*through, through[0])).distance == NOTHING
    assert compare(source, program(*through)).distance > 0.5


def test_contracts_narrow_what_is_compared():
    assert compare(program(gate("cx", 0, 1), H), program(H), FROM_ZERO).distance == NOTHING
    assert compare(program(gate("cx", 0, 1), H), program(H)).distance > 0.5
    kept, lost = program(H, measure(0, 0), gate("h", 1)), program(H, measure(0, 0))
    assert compare(kept, lost, DISTRIBUTION).distance == NOTHING
    assert compare(kept, lost).distance > 0.1


def test_one_qubit_distributions_are_compared_on_superpositions_too():
    assert compare(program(H, measure(0, 0)), program(H, X, measure(0, 0)), DISTRIBUTION).distance > 0.9


def test_each_outcome_has_a_phase_of_its_own():
    after = If(BIT, (gate("h", 1),))
    source = program(*BELL, gate("t", 0), measure(0, 0), after)
    assert compare(source, program(*BELL, measure(0, 0), after)).distance == NOTHING
    assert compare(source, program(*BELL, gate("t", 1), measure(0, 0), after)).distance > 0.1


def test_two_ways_to_one_mixed_state_are_equal():
    source = program(*BELL, Reset((0,)))
    assert compare(source, program(*BELL, H, Reset((0,)))).distance == NOTHING
    assert compare(source, program(gate("h", 1)), FROM_ZERO).distance > 0.4


def test_a_gate_moved_across_a_condition_differs():
    start, conditional = (H, measure(0, 0)), If(BIT, (gate("x", 1),))
    assert (
        compare(program(*start, gate("h", 1), conditional), program(*start, conditional, gate("h", 1))).distance > 0.3
    )


def test_scratch_bits_and_variables_are_not_results():
    assert (
        compare(program(H, measure(0, 0)), program(H, measure(0, 1), form.Assign((0,), Bits((1,))))).distance == NOTHING
    )
    variable = (form.Register("var", 1, "bool"),)
    assert distribution_of(replace(program(H, measure(0, 0)), cregs=variable)) == {0: pytest.approx(1)}


def test_a_loop_that_ends_is_followed_and_its_rest_is_slack():
    looping = program(While(BIT, (H, measure(0, 0)), body_first=True))
    result = compare(looping, program(Reset((0,)), bits=1))
    assert result.distance <= result.slack + 1e-12
    assert 0 < result.slack < 1e-8


def test_an_endless_source_is_undecided_and_an_endless_output_is_wrong():
    endless = program(While(Logic("not", (BIT,)), (X,)))
    with pytest.raises(Undecided, match="loop"):
        compare(endless, program(While(Logic("not", (BIT,)), (H,))))
    assert compare(endless, endless).method == "same operations"
    result = compare(program(X, bits=1), endless)
    assert result.distance - result.slack > 0.5


def test_break_and_continue_leave_the_innermost_loop():
    inner = form.For((0, 1, 2), (gate("rx", 0, pi / 2), form.Break(), X))
    outer = form.For((0, 1), (inner, form.Continue(), H))
    assert distribution_of(program(outer, measure(0, 0))) == {1: pytest.approx(1)}


def test_state_preparation_is_compared_on_its_domain_only():
    prepare = Gate("state_preparation", (0,), data=Data(amplitudes=(0.5**0.5, 0.5**0.5)))
    result = compare(program(prepare, gate("cx", 0, 1)), program(Z, *BELL))
    assert (result.distance, result.phase) == (NOTHING, None)
    assert compare(program(prepare, gate("cx", 0, 1)), program(gate("z", 1), *BELL)).distance > 0.5
    with pytest.raises(Undefined):
        compare(program(H, prepare), program(H))


def test_opaque_gates_and_spent_budgets_are_undecided():
    opaque = program(form.Call(form.Definition("box", 1, (), opaque=True), (0,)))
    with pytest.raises(Undefined, match="opaque"):
        compare(opaque, opaque)
    long = program(form.For(tuple(range(100)), (H,)))
    with pytest.raises(Undecided, match="more than 50"):
        compare(long, long, budget=replace(CAMPAIGN, gates=50))


def test_a_witness_is_the_plainest_state_that_shows_the_difference():
    assert find_witness(program(gate("cx", 0, 1)), program(qubits=2)).label == "11"
    assert find_witness(program(Z), program(qubits=1)).label == "+"
    witness = find_witness(program(gate("x", 7), qubits=9), program(qubits=9))
    assert (witness.qubits, witness.label) == ((7,), "0")


def test_a_witness_that_needs_amplitudes_shows_its_distance():
    layer = [gate("ry", qubit, 0.4 + 0.3 * qubit) for qubit in range(9)] + [gate("cx", q, q + 1) for q in range(8)]
    source = program(*layer, *layer)
    output = program(*source.body, Gate("z", tuple(range(9)), (), (Control((1,) * 8),)))
    witness = find_witness(source, output)
    expected, actual = (unitary_of(side) @ np.array(witness.amplitudes) for side in (source, output))
    assert witness.label is None
    assert math.sqrt(2 - 2 * abs(np.vdot(expected, actual))) == pytest.approx(witness.distance)
    assert witness.distance > 1
