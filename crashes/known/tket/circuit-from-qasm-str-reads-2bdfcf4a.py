# TKET 2.18.5: circuit_from_qasm_str does not preserve [subcircuit named 'unitary' {u}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit
from pytket.qasm import circuit_from_qasm_str

inner1 = Circuit(1, name='unitary')
inner1.U3(3.1830988618379064e-07, 0.2499681690113817, 0.7500318309886183, 0)
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 2)
circuit.add_gate(box1, [q[0]])

compiled = circuit_from_qasm_str(
    'OPENQASM 2.0;\n'
    'include "qelib1.inc";\n'
    'gate unitary q0 { u(1.e-06,0.7852981633974485,2.3562944901923446) q0; }\n'
    'qreg q[2];\n'
    'creg c[2];\n'
    'unitary q[0];\n'
)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
