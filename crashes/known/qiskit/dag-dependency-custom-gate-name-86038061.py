#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.converters import circuit_to_dagdependency, dagdependency_to_circuit
from qiskit.quantum_info import Operator


def main():
    def subcircuit():
        block = QuantumCircuit(4, name='rzz')
        block.x(2)
        return block
    qr = QuantumRegister(4, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(subcircuit().to_gate(), [2, 3, 0, 1])
    circuit.s(0)

    compiled = dagdependency_to_circuit(circuit_to_dagdependency(circuit))

    expected = Operator(circuit).data
    actual = Operator.from_circuit(compiled).data
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
