# TKET 2.18.5: circuit_from_qasm_str drops cx from [cx twice], with several registers and broadcast in the text
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit
from pytket.qasm import circuit_from_qasm_str

circuit = Circuit()
qr0 = circuit.add_q_register('qr0', 2)
qr1 = circuit.add_q_register('qr1', 2)
circuit.CX(qr0[0], qr1[0])
circuit.CX(qr0[0], qr1[1])

compiled = circuit_from_qasm_str(
    'OPENQASM 2.0;\n'
    'include "qelib1.inc";\n'
    'qreg qr0[2];\n'
    'qreg qr1[2];\n'
    'cx qr0[0], qr1;\n'
)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
