"""`assert_equivalent` on two compiled circuits, and with a target."""

import itertools

import pytest
from qiskit import QuantumCircuit, transpile
from qiskit.providers.fake_provider import GenericBackendV2
from qiskit.transpiler import CouplingMap

from qfuzz import NotEquivalent, assert_equivalent


def line(width):
    return GenericBackendV2(width, coupling_map=CouplingMap.from_line(width), seed=1, noise_info=False)


def source(width, angle=0.4):
    circuit = QuantumCircuit(width)
    for qubit in range(width):
        circuit.ry(angle + qubit, qubit)
        circuit.cx(qubit, (qubit + 1) % width)
    return circuit


@pytest.mark.parametrize(("width", "device"), [(3, 5), (3, 3), (26, 30)])
def test_layouts_are_followed_on_both_sides(width, device):
    def compiled(circuit, places):
        return transpile(circuit, line(device), initial_layout=places, optimization_level=1, seed_transpiler=1)

    low, high = list(range(width)), list(range(device))[::-1][:width]
    old, new = compiled(source(width), low), compiled(source(width), high)
    for before, after in itertools.permutations((source(width), old, new), 2):
        assert_equivalent(before, after)
    assert_equivalent(new, compiled(new, list(range(device))[::-1]))
    for after in (source(width, 0.5), compiled(source(width, 0.5), high)):
        with pytest.raises(NotEquivalent):
            assert_equivalent(old, after)


def test_a_qiskit_target_checks_gates_and_connectivity():
    backend, circuit = line(4), source(4)
    assert_equivalent(circuit, transpile(circuit, backend, optimization_level=1), target=backend)
    with pytest.raises(NotEquivalent, match="not in the target: ry"):
        assert_equivalent(circuit, circuit, target=backend.target)
    with pytest.raises(NotEquivalent, match=r"cx on \(3, 0\)"):
        assert_equivalent(circuit, transpile(circuit, basis_gates=["rz", "sx", "cx"]), target=backend)
    with pytest.raises(TypeError, match="Target or backend"):
        assert_equivalent(circuit, circuit, target="qiskit")


def test_a_tket_target():
    from pytket import Circuit, OpType
    from pytket.architecture import Architecture
    from pytket.passes import DefaultMappingPass
    from pytket.predicates import CompilationUnit, GateSetPredicate

    circuit, device = Circuit(3).CX(0, 1).CX(1, 2).CX(2, 0).T(0), Architecture([(0, 1), (1, 2)])
    DefaultMappingPass(device).apply(unit := CompilationUnit(circuit))
    assert_equivalent(circuit, unit, target=device)
    for after, target in ((circuit, device), (unit, [GateSetPredicate({OpType.CZ})])):
        with pytest.raises(NotEquivalent, match="does not fit"):
            assert_equivalent(circuit, after, target=target)


def test_a_cirq_target():
    import cirq

    device, gateset = cirq.testing.construct_grid_device(1, 3), cirq.CZTargetGateset()
    a, b, c = cirq.GridQubit.rect(1, 3)
    near, far = cirq.Circuit(cirq.CNOT(a, b)), cirq.Circuit(cirq.CNOT(a, c))
    assert_equivalent(near, near, target=device)
    assert_equivalent(near, cirq.optimize_for_target_gateset(near, gateset=gateset), target=gateset)
    for circuit, target in ((far, device), (near, gateset)):
        with pytest.raises(NotEquivalent, match="does not fit"):
            assert_equivalent(circuit, circuit, target=target)
