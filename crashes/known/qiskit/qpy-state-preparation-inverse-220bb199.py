#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# roundtrip: the output differs from the input

import io
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit.library import GlobalPhaseGate, StatePreparation
from qiskit.quantum_info import Operator


def main():
    qr = QuantumRegister(3, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(StatePreparation([0.35355339059327373, 0.35355339059327373, -0.35355339059327373j, -0.35355339059327373j, -0.35355339059327373, -0.35355339059327373, 0.35355339059327373j, 0.35355339059327373j]).inverse(), [2, 1, 0])
    circuit.append(GlobalPhaseGate(0.0).power(0.25), [])

    file = io.BytesIO()
    qpy.dump(circuit, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]

    expected = Operator(circuit).data
    actual = Operator.from_circuit(compiled).data
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
