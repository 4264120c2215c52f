#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# global-phase: the output has an extra global phase of -1π

import sys
import traceback
from math import pi

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import GlobalPhaseGate
from qiskit.converters import circuit_to_dag, dag_to_circuit
from qiskit.quantum_info import Operator


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
circuit.append(GlobalPhaseGate(pi), [])

dag = circuit_to_dag(circuit)
rebuilt = dag.copy_empty_like()
for layer in dag.layers():
    for node in layer['graph'].op_nodes():
        rebuilt.apply_operation_back(node.op, node.qargs, node.cargs)
compiled = dag_to_circuit(rebuilt)

expected = Operator(circuit).data
actual = Operator.from_circuit(compiled).data
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
distance = np.linalg.norm(actual - expected, 2)  # global phase included
print(f"distance: {distance:.3g}")
sys.exit(1 if distance > 0.01 else 0)
