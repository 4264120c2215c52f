#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# global-phase: the output has an extra global phase of 0.5π

import sys
import traceback
from math import pi

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.circuit.library import PauliProductRotationGate
from qiskit.quantum_info import Operator, Pauli
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HighLevelSynthesis


qr = QuantumRegister(2, 'q')
circuit = QuantumCircuit(qr)
circuit.append(PauliProductRotationGate(Pauli('II'), pi), [0, 1])

basis = ['r', 'rzz']
compiled = PassManager([HighLevelSynthesis(basis_gates=basis, equivalence_library=SessionEquivalenceLibrary)]).run(circuit)

expected = Operator(circuit).data
actual = Operator.from_circuit(compiled).data
inputs = [0]  # the promise covers these basis states
expected, actual = expected[:, inputs], actual[:, inputs]
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
distance = np.linalg.norm(actual - expected, 2)  # global phase included
print(f"distance: {distance:.3g}")
sys.exit(1 if distance > 0.01 else 0)
