#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# global-phase: the output has an extra global phase of 0.75π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np


def main():
    qubits = q = cirq.GridQubit.rect(1, 1, top=0) + cirq.NamedQubit.range(1, prefix='for.') + cirq.GridQubit.rect(1, 1, top=2)
    circuit = cirq.Circuit()

    compiled = circuit.copy()
    matrix = unitary(compiled, qubits)
    compiled = cirq.Circuit(cirq.quantum_shannon_decomposition(qubits, matrix))

    expected = circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    actual = compiled.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    distance = np.linalg.norm(actual - expected, 2)  # global phase included
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def is_spectator(op):
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all((qubit.dimension != 2 for qubit in op.qubits))


def unitary(circuit, wires):
    on_qubits = cirq.Circuit.from_moments(*(op for op in circuit.all_operations() if not is_spectator(op)))
    return on_qubits.unitary(qubit_order=wires, qubits_that_should_be_present=wires)


main()
