"""The dialects against the real importers, and the reader against the real exporters."""

import random
import re

import cirq
import pytest
from pytket import Circuit, OpType
from pytket.circuit import if_not_bit, reg_geq
from pytket.qasm import circuit_to_qasm_str
from qiskit import QuantumCircuit, qasm2, qasm3
from qiskit.circuit import Gate as QiskitGate
from qiskit.circuit.classical import expr, types
from qiskit.circuit.library import get_standard_gate_name_mapping

from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.reference import unitary_of
from qfuzz.program.form import Gate, Power, Program
from qfuzz.program.gates import GATES
from qfuzz.program.qasm import Unwritable, declared_names, read_text, write
from support.openqasm import IMPORTERS, distance, generated, qiskit_matrix


@pytest.mark.parametrize("importer", IMPORTERS)
def test_importers_give_every_written_gate_its_matrix(importer):
    dialect, version, load, matrix = IMPORTERS[importer]
    rng = random.Random(2)
    gates = [
        Gate(name, tuple(rng.sample(range(5), spec.num_qubits)), tuple(rng.uniform(0, 3) for _ in spec.params))
        for name, spec in GATES.items()
    ]
    program = Program.of(5, gates)
    circuit = load(write(program, version, dialect=dialect))
    assert distance(unitary_of(program), matrix(circuit, declared_names(program, version).qubits)) < 1e-8


@pytest.mark.parametrize("importer", IMPORTERS)
def test_importers_accept_their_dialects(importer):
    dialect, version, load, _ = IMPORTERS[importer]
    loaded = 0
    for seed in range(40):
        try:
            text = write(generated(seed), version, spelling=seed if seed % 2 else None, dialect=dialect)
        except Unwritable:
            continue
        if importer == "cirq-2" and re.search(r"^gate [^}]*\b(sin|cos|tan|exp|ln|sqrt)\(\W*[a-z]", text, re.MULTILINE):
            continue  # Cirq's importer crashes on a function of a gate's parameter, which is a campaign's to report
        try:
            loaded += len(text) < 2000 and load(text) is not None
        except TypeError as error:  # listed bugs of Qiskit's, on a symbol that has cancelled or is a controlled phase
            assert importer == "qiskit-3" and re.search("unbound parameters {.*} is not numeric", str(error))
    assert loaded > 15


def read_matrix(text):
    return unitary_of(read_text(text, strict=True))


@pytest.mark.parametrize("dumps", [qasm2.dumps, qasm3.dumps])
def test_qiskits_exported_gates(dumps):
    rng, circuit = random.Random(3), QuantumCircuit(5)
    for gate in get_standard_gate_name_mapping().values():
        if isinstance(gate, QiskitGate) and gate.num_qubits:
            angles = [rng.uniform(-3, 3) for _ in gate.params]
            circuit.append(gate.base_class(*angles), rng.sample(range(5), gate.num_qubits))
    circuit.mcx([0, 1, 2, 3], 4)
    assert distance(read_matrix(dumps(circuit)), qiskit_matrix(circuit)) < 1e-8


@pytest.mark.filterwarnings("ignore:This is an experimental")
def test_qiskits_experimental_export():
    circuit = QuantumCircuit(2)
    circuit.ecr(1, 0)
    circuit.rx(0.3, 1)
    assert distance(read_matrix(qasm3.dumps_experimental(circuit)), qiskit_matrix(circuit)) < 1e-8


def test_qiskits_exported_control_flow():
    circuit = QuantumCircuit(2, 2)
    circuit.h([0, 1])
    circuit.measure([0, 1], [0, 1])
    count = circuit.add_var("count", expr.cast(circuit.cregs[0], types.Uint(8)))
    with circuit.switch(expr.bit_xor(count, 1)) as case, case(3), circuit.for_loop(range(4, 0, -2)) as step:
        circuit.rx(step, 0)
    expected = "qubit[2] q; bit[2] c; h q; c = measure q; if (c == 2) rx(6) q[0];"
    assert compare(read_text(expected), read_text(qasm3.dumps(circuit), strict=True)).distance < 1e-9


@pytest.mark.parametrize("header", ["qelib1", "hqslib1"])
def test_tkets_exported_gates(header):
    circuit = Circuit(3).U3(0.1, 0.2, 0.3, 0).ZZMax(0, 1).ZZPhase(0.3, 1, 2).TK2(0.1, 0.2, 0.4, 2, 0).ECR(0, 1)
    circuit.ISWAP(0.3, 1, 2).CS(0, 2).V(1).FSim(0.2, 0.7, 0, 1).add_gate(OpType.BRIDGE, [2, 0, 1])
    assert distance(read_matrix(circuit_to_qasm_str(circuit, header)), circuit.get_unitary()) < 1e-8


def test_tkets_exported_classical_logic():
    circuit = Circuit(2)
    bits = circuit.add_c_register("c", 2)
    circuit.H(0).H(1).Measure(0, 0).Measure(1, 1)
    circuit.X(0, condition=reg_geq(bits, 2)).H(1, condition=if_not_bit(bits[0] ^ bits[1]))
    circuit.add_c_setreg(1, bits)
    expected = 'qubit[2] q; bit[2] c; h q; c = measure q; if (c[1]) x q[0]; if (c[0] == c[1]) h q[1]; c = "01";'
    exported = read_text(circuit_to_qasm_str(circuit, "hqslib1"), strict=True)
    assert compare(read_text(expected), exported).distance < 1e-9


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_cirqs_exports(version):
    a, b = cirq.LineQubit.range(2)
    circuit = cirq.Circuit(cirq.X(a) ** -0.5, cirq.H(b) ** 0.2, cirq.FSimGate(1, 2)(a, b), cirq.CZ(b, a) ** 0.3)
    assert distance(read_matrix(circuit.to_qasm(version=version)), circuit.unitary()) < 1e-7
    circuit = cirq.Circuit(cirq.measure(a, key="k"), cirq.X(b).with_classical_controls("k"))
    expected = read_text("qubit[2] q; bit c = measure q[0]; if (c) x q[1];")
    assert compare(expected, read_text(circuit.to_qasm(version=version), strict=True)).distance < 1e-9


def test_a_fractional_power_of_a_gate_that_multiplies_its_parameters_loads():
    root = Gate("czpow", (0, 1), (1.0, 0.25), (Power(0.5),))
    assert qasm3.loads(write(Program.of(2, [root]), 3)).size() == 1
