from pytket import Circuit
from pytket.passes import RoundAngles

from qfuzz.targets.tket.hosted.conformance import wrongly_rounded


def test_a_phase_with_the_period_1_may_be_rounded_up_to_zero():
    circuit = Circuit(2).PhasedISWAP(-1e-4, 1, 0, 1)
    RoundAngles(3).apply(rounded := circuit.copy())
    assert wrongly_rounded(rounded, circuit, 3, False) == []
    assert wrongly_rounded(Circuit(2).PhasedISWAP(0.5, 1, 0, 1), circuit, 3, False) != []
