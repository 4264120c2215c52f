# BQSKit 1.2.1: OPENQASM2Language.decode does not preserve [subcircuit {symbolic controlled rz}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.ir.gates import CircuitGate, ControlledGate, RZGate
from bqskit.ir.lang.qasm2 import OPENQASM2Language

circuit = Circuit(3)
block1 = Circuit(3)
block1.append_gate(ControlledGate(RZGate(), 2), [0, 1, 2], [3.141592653589793])
circuit.append_gate(CircuitGate(block1), [0, 2, 1], block1.params)

compiled = OPENQASM2Language().decode(
    'OPENQASM 2.0;\n'
    'include "qelib1.inc";\n'
    'gate g3(p0) q0, q1, q2 {\n'
    '  cp((-(pi - p0)) / 2.0) q0, q1;\n'
    '  p((pi - p0) / 4.0) q0;\n'
    '  p((pi - p0) / 4.0) q1;\n'
    '  cx q0, q1;\n'
    '  p(-((pi - p0) / 4.0)) q1;\n'
    '  cx q0, q1;\n'
    '  p((pi - p0) / 4.0) q2;\n'
    '  cx q0, q2;\n'
    '  p(-((pi - p0) / 4.0)) q2;\n'
    '  cx q1, q2;\n'
    '  p((pi - p0) / 4.0) q2;\n'
    '  cx q0, q2;\n'
    '  p(-((pi - p0) / 4.0)) q2;\n'
    '  cx q1, q2;\n'
    '}\n'
    'qreg q[3];\n'
    'g3(0.0) q[0], q[2], q[1];\n'
)

expected, actual = circuit.get_unitary().numpy, compiled.get_unitary().numpy
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
