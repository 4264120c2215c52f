import cirq
import networkx
import pytest
import sympy
from pytket import Circuit
from pytket.architecture import Architecture
from pytket.passes import CliffordSimp, DefaultMappingPass
from pytket.predicates import CompilationUnit
from qiskit import QuantumCircuit, qasm3, transpile
from qiskit.circuit import Gate, Parameter
from qiskit.transpiler import CouplingMap

from qfuzz import CannotCompare, NotEquivalent, assert_equivalent


def circuit_of(text, qubits=1, bits=0):
    declared = f"qreg q[{qubits}];" + f"creg c[{bits}];" * bool(bits)
    return QuantumCircuit.from_qasm_str(f'OPENQASM 2.0; include "qelib1.inc"; {declared} {text}')


def test_a_qiskit_layout_is_followed():
    circuit = circuit_of("h q[0]; t q[1]; cx q[0],q[1]; cx q[1],q[2]; s q[2]; cx q[2],q[0]; swap q[0],q[1];", 3)
    routed = transpile(circuit, coupling_map=CouplingMap.from_line(5), initial_layout=[4, 0, 2], seed_transpiler=1)
    assert_equivalent(circuit, routed)
    assert_equivalent(routed, routed.copy())
    routed.x(routed.layout.final_index_layout()[0])
    with pytest.raises(NotEquivalent, match="taken to start on 4, 0, 2"):
        assert_equivalent(circuit, routed)


def test_tket_maps_and_implicit_permutations_are_followed():
    circuit = Circuit(3).T(0).H(1).SWAP(0, 1).SWAP(1, 2).CX(0, 2).CX(0, 1).CX(1, 2)
    unit = CompilationUnit(circuit)
    DefaultMappingPass(Architecture([(0, 1), (1, 2), (2, 3)])).apply(unit)
    assert_equivalent(circuit, unit)
    simplified = circuit.copy()
    CliffordSimp().apply(simplified)
    assert simplified.has_implicit_wireswaps
    assert_equivalent(circuit, simplified)
    with pytest.raises(NotEquivalent):
        assert_equivalent(circuit, simplified.Z(0))


def test_a_cirq_routing_is_stated():
    a, b, c = cirq.NamedQubit.range(3, prefix="q")
    circuit = cirq.Circuit(cirq.H(a), cirq.T(b), cirq.CX(a, c))
    line = cirq.LineQubit.range(3)
    mapper = cirq.HardCodedInitialMapper({a: line[2], b: line[1], c: line[0]})
    routed, initial, swaps = cirq.RouteCQC(networkx.path_graph(line)).route_circuit(circuit, initial_mapper=mapper)
    assert_equivalent(circuit, routed, initial=initial, final={q: swaps[initial[q]] for q in initial})
    with pytest.raises(NotEquivalent):
        assert_equivalent(circuit, routed, initial=initial)
    with pytest.raises(ValueError, match="a qubit of its own"):
        assert_equivalent(circuit, routed, initial={a: initial[a]})


def test_every_record_of_a_cirq_key_counts():
    q = cirq.LineQubit(0)
    measure = cirq.measure(q, key="m")
    with pytest.raises(NotEquivalent):
        assert_equivalent(
            cirq.Circuit(measure, cirq.reset(q), measure), cirq.Circuit(cirq.X(q), measure, cirq.reset(q), measure)
        )


def test_dynamic_circuits():
    measured = "h q[0]; measure q[0] -> c[0];"
    assert_equivalent(circuit_of(f"{measured} if (c==1) x q[0];", 1, 1), circuit_of(f"{measured} reset q[0];", 1, 1))
    with pytest.raises(NotEquivalent, match=r"measured results agree \(distribution=True\)"):
        assert_equivalent(
            circuit_of(f"{measured} if (c==0) x q[0];", 1, 1), circuit_of(f"{measured} reset q[0];", 1, 1)
        )


def test_symbols_are_bound():
    theta, twice, once = Parameter("theta"), QuantumCircuit(1), QuantumCircuit(1)
    twice.rz(theta, 0), twice.rz(theta, 0), once.rz(2 * theta, 0)
    assert_equivalent(twice, once)
    t = sympy.Symbol("t")
    with pytest.raises(NotEquivalent, match="Symbols: t = "):
        assert_equivalent(Circuit(1).Rz(t, 0), Circuit(1).Rz(sympy.Abs(t), 0))


@pytest.mark.parametrize(
    ("first", "second", "strict", "lenient", "message"),
    [
        ("z q[0];", "rz(pi) q[0];", {"phase": True}, {}, r"extra global phase of -0.5π"),
        ("z q[0];", "", {}, {"from_zero": True}, r"(?s)input \|\+> on qubit 0.*from_zero=True.*before:.*Z.*after:"),
        ("rx(0.001) q[0];", "", {}, {"atol": 1e-3}, r"(?s)differ by 0.000.*raise atol"),
    ],
)
def test_what_counts_as_the_same(first, second, strict, lenient, message):
    assert_equivalent(circuit_of(first), circuit_of(second), **lenient)
    with pytest.raises(NotEquivalent, match=message):
        assert_equivalent(circuit_of(first), circuit_of(second), **strict)


def test_what_cannot_be_compared_never_passes():
    opaque = QuantumCircuit(1)
    opaque.append(Gate("secret", 1, []), [0])
    with pytest.raises(CannotCompare, match="secret"):
        assert_equivalent(opaque, opaque)
    with pytest.raises(TypeError, match="expected two circuits"):
        assert_equivalent(opaque, Circuit(1))


def hadamards(width, phase=0.0):
    circuit = QuantumCircuit(width, global_phase=phase)
    circuit.h(range(width))
    return circuit


def test_the_phase_of_a_wide_circuit_is_compared_or_declined():
    for width in (15, 30):
        with pytest.raises(NotEquivalent, match="global phase"):
            assert_equivalent(hadamards(width), hadamards(width, 1.0), phase=True)
    # Only a tableau shows that it does not matter where a parity is gathered, and a tableau has no phase.
    sides = hadamards(30), hadamards(30, 1.0)
    for circuit, (*others, last) in zip(sides, (range(30), range(30)[::-1]), strict=True):
        circuit.cx(others, last)
        circuit.s(last)
        circuit.cx(others, last)
    with pytest.raises(CannotCompare, match="global phase"):
        assert_equivalent(*sides, phase=True, allow="sampled")


def test_a_fine_tolerance_holds_on_a_wide_circuit():
    turned = hadamards(16)
    turned.rz(3e-7, 5)
    assert_equivalent(hadamards(16), turned)
    with pytest.raises(NotEquivalent):
        assert_equivalent(hadamards(16), turned, atol=1e-9)


def test_a_sample_must_be_allowed():
    before, after = QuantumCircuit(30), QuantumCircuit(30)
    for circuit, targets in ((before, (11, 12)), (after, (12, 11))):  # no method proves that gates this wide commute
        circuit.x(range(30))
        for target in targets:
            circuit.mcx(list(range(11)), target)
    with pytest.raises(CannotCompare, match='allow="sampled"'):
        assert_equivalent(before, after)
    assert_equivalent(before, after, allow="sampled")
    with pytest.raises(ValueError, match="allow must be"):
        assert_equivalent(before, after, allow="all")


def turning(sdk, *formulas):
    if sdk == "qiskit":
        circuit, symbol = QuantumCircuit(1), Parameter("my θ")
        for formula in formulas:
            circuit.rz(formula(symbol), 0)
        return circuit
    angles = [formula(sympy.Symbol("t")) for formula in formulas]
    if sdk == "cirq":
        return cirq.Circuit(cirq.rz(angle)(cirq.LineQubit(0)) for angle in angles)
    circuit = Circuit(1)
    for angle in angles:
        circuit.Rz(angle, 0)
    return circuit


@pytest.mark.parametrize("sdk", ["qiskit", "tket", "cirq"])
def test_symbols_stand_for_any_number(sdk):
    assert_equivalent(turning(sdk, lambda t: t / 3, lambda t: t * t * t), turning(sdk, lambda t: t / 3 + t**3))
    with pytest.raises(NotEquivalent):
        assert_equivalent(turning(sdk, lambda t: t), turning(sdk, lambda t: t * 1.00000001))
    with pytest.raises(CannotCompare, match="smooth"):
        assert_equivalent(turning(sdk, abs, abs), turning(sdk, lambda t: 2 * abs(t)))


def test_a_circuit_that_was_read_with_hardware_qubits():
    loaded = qasm3.loads('OPENQASM 3; include "stdgates.inc"; h $0; cx $0, $2;')
    plain = QuantumCircuit(3)
    plain.h(0)
    with pytest.raises(NotEquivalent):
        assert_equivalent(plain, loaded)
    plain.cx(0, 2)
    assert_equivalent(plain, loaded)


def marked(circuit, method):
    getattr(circuit, method)(circuit.qubits[0])
    return circuit


def test_tkets_created_and_discarded_qubits_count():
    assert_equivalent(marked(Circuit(2).CX(0, 1).H(0), "qubit_create"), Circuit(2).H(0), phase=True)
    assert_equivalent(marked(Circuit(2).CX(0, 1).H(0), "qubit_discard"), Circuit(2).CX(0, 1))
    for method in ("qubit_create", "qubit_discard"):
        with pytest.raises(NotEquivalent):
            assert_equivalent(Circuit(2).CX(0, 1), marked(Circuit(2).CX(0, 1), method))
        with pytest.raises(NotEquivalent):
            assert_equivalent(marked(Circuit(2).CX(0, 1), method), marked(Circuit(2).CX(0, 1).X(1), method))


def test_a_circuit_that_cannot_be_drawn_still_gets_its_verdict():
    qubit, phase = cirq.LineQubit(0), cirq.global_phase_operation(1j ** sympy.Symbol("t"))
    with pytest.raises(NotEquivalent):
        assert_equivalent(cirq.Circuit(cirq.X(qubit), phase), cirq.Circuit(cirq.Z(qubit)))
