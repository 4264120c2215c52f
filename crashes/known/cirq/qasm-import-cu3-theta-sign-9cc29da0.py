# Cirq 1.7.0: circuit_from_qasm does not preserve [cu]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np
from cirq.contrib.qasm_import import circuit_from_qasm

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    (cirq.CZ ** 0).on(q[1], q[0]),
    cirq.ry(-pi / 2).controlled().on(q[1], q[0]),
    (cirq.CZ ** 0).on(q[1], q[0]),
    (cirq.Z ** 0).on(q[1]),
)

compiled = circuit_from_qasm(
    'OPENQASM 2.0;\n'
    'include "qelib1.inc";\n'
    'gate cu_gate(p0, p1, p2, p3) q0, q1 {\n'
    '  p(p3) q0;\n'
    '  cu3(p0, p1, p2) q0, q1;\n'
    '}\n'
    'qreg q[2];\n'
    'cu_gate(-pi / 2, 0.0, -0.0, 0.0) q[1], q[0];\n'
)
initial = [cirq.NamedQubit(name) for name in ['q_0', 'q_1']]

expected, actual = circuit.unitary(qubits), compiled.unitary(initial)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
