# TKET 2.18.5: circuit_from_qasm_str does not preserve [v; ecr], with names in the text
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit
from pytket.qasm import circuit_from_qasm_str

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.V(q[1])
circuit.ECR(q[0], q[1])

compiled = circuit_from_qasm_str(
    'OPENQASM 2.0;\n'
    'include "qelib1.inc";\n'
    'gate cx0 hh {\n'
    '  rx(pi / 2) hh;\n'
    '}\n'
    'gate rzx_gate(e) q0, self {\n'
    '  h self;\n'
    '  rzz(e) q0, self;\n'
    '  h self;\n'
    '}\n'
    'gate ecr_gate pi_, q1 {\n'
    '  rzx_gate(pi / 2) pi_, q1;\n'
    '  x pi_;\n'
    '}\n'
    'qreg q[2];\n'
    'cx0 q[1];\n'
    'ecr_gate q[0], q[1];\n'
)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
