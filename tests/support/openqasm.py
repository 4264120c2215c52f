"""The SDKs' OpenQASM importers and matrices, and comparisons for the reader's and writer's tests."""

import random

import cirq
import numpy as np
from cirq.contrib.qasm_import import circuit_from_qasm
from pytket import Qubit
from pytket.passes import DecomposeBoxes
from pytket.qasm import circuit_from_qasm_str
from qiskit import qasm2, qasm3
from qiskit.quantum_info import Operator

from qfuzz.generators import grammar
from qfuzz.generators.base import Request
from qfuzz.program import qasm
from qfuzz.program.features import EVERYTHING


def generated(seed, profile=EVERYTHING):
    return grammar.generate(random.Random(seed), Request(profile))


def distance(first, second):
    """Between two matrices, up to global phase."""
    overlap = np.vdot(first, second)
    return np.abs(first * np.exp(1j * np.angle(overlap)) - second).max()


def qiskit_matrix(circuit, qubits=None):
    return Operator(circuit).reverse_qargs().data


def tket_matrix(circuit, qubits):
    circuit = circuit.copy()
    circuit.rename_units({Qubit(*name): Qubit("ordered", index) for index, name in enumerate(qubits)})
    DecomposeBoxes().apply(circuit)
    return circuit.get_unitary()


def cirq_matrix(circuit, qubits):
    return circuit.unitary(qubit_order=[cirq.NamedQubit(f"{name}_{index}") for name, index in qubits])


def qiskit_loads_2(text):
    return qasm2.loads(text, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)


# Each importer's dialect, version, function and matrix.
IMPORTERS = {
    "qiskit-standard-2": (qasm.STANDARD, 2, lambda text: qasm2.loads(text, strict=True), qiskit_matrix),
    "qiskit-2": (qasm.QISKIT, 2, qiskit_loads_2, qiskit_matrix),
    "qiskit-3": (qasm.QISKIT, 3, qasm3.loads, qiskit_matrix),
    "tket-2": (qasm.TKET, 2, circuit_from_qasm_str, tket_matrix),
    "cirq-2": (qasm.CIRQ, 2, circuit_from_qasm, cirq_matrix),
    "cirq-3": (qasm.CIRQ, 3, circuit_from_qasm, cirq_matrix),
}
