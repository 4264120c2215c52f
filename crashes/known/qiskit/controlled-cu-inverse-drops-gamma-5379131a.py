#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# miscompile: the output differs from the input

import sys
import traceback
from math import pi

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import CUGate
from qiskit.quantum_info import Operator


def main():
    qr = QuantumRegister(3, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(CUGate(0.0, 0.0, 0.0, pi).control(1, annotated=False), [2, 0, 1])

    compiled = circuit.compose(circuit.inverse()).compose(circuit)

    expected = Operator(circuit).data
    actual = Operator.from_circuit(compiled).data
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
