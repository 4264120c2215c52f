import random

import cirq
import pytest
import sympy
from hypothesis import HealthCheck, find, given, settings

import qfuzz

QUICK = settings(
    max_examples=25, deadline=None, database=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow]
)
FEATURES = ("measure", "reset", "barrier", "if", "symbols", "global-phase")


def smallest(strategy, condition, seed=0):
    return find(strategy, condition, settings=settings(max_examples=1000, database=None), random=random.Random(seed))


@pytest.mark.parametrize("circuits", [qfuzz.qiskit_circuits, qfuzz.tket_circuits, qfuzz.cirq_circuits])
def test_every_circuit_can_be_compared(circuits):
    # Not with `st.data()`, which draws each circuit as text. Cirq cannot do that with a symbolic global phase.
    @QUICK
    @given(circuits(features=FEATURES, gates=["all"], max_qubits=3))
    def compare(circuit):
        qfuzz.assert_equivalent(circuit, circuit.copy(), phase=True)

    compare()


@QUICK
@given(qfuzz.qiskit_circuits(gates=["h", "cz"], max_qubits=2, max_ops=5))
def test_limits_hold(circuit):
    assert set(circuit.count_ops()) <= {"h", "cz"} and circuit.num_qubits <= 2 and len(circuit) <= 5


@pytest.mark.parametrize("seed", range(2))
def test_a_planted_fault_shrinks_to_its_two_gates(seed):
    def has_reversed_pair(circuit):
        pairs = [item.qubits for item in circuit.data if item.name == "cx"]
        return any(pair[::-1] in pairs for pair in pairs)

    circuit = smallest(qfuzz.qiskit_circuits(), has_reversed_pair, seed)
    assert (circuit.num_qubits, dict(circuit.count_ops())) == (2, {"cx": 2})


def test_features_are_reached_and_shrink():
    conditional = smallest(qfuzz.cirq_circuits(features=["if"]), lambda c: "control" in repr(c).lower())
    assert [cirq.is_measurement(op) for op in conditional.all_operations()] == [True, False]
    assert smallest(qfuzz.tket_circuits(features=["symbols"]), lambda c: c.free_symbols()).n_gates == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"gates": ["hh"]}, "unknown gate 'hh'"),
        ({"features": ["while"]}, "cannot have the feature 'while'"),
        ({"gates": ["cx"], "max_qubits": 1}, "none of the gates fits on 1 qubit"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(qfuzz.UsageError, match=message):
        qfuzz.qiskit_circuits(**arguments)


def test_a_symbol_that_cirq_does_not_name_is_found():
    first, second = (
        cirq.Circuit(cirq.PhasedFSimGate(1, k * sympy.Symbol("t"))(*cirq.LineQubit.range(2))) for k in (1, 2)
    )
    qfuzz.assert_equivalent(first, first.copy())
    with pytest.raises(qfuzz.NotEquivalent):
        qfuzz.assert_equivalent(first, second)
