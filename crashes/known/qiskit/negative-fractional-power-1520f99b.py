#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import XGate
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import OptimizeAnnotated


def main():
    qr = QuantumRegister(1, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(XGate().power(-1.5, annotated=True), [0])

    compiled = PassManager([OptimizeAnnotated()]).run(circuit)

    expected = Operator(circuit).data
    actual = Operator.from_circuit(compiled).data
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
