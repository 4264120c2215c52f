# BQSKit 1.2.1: OPENQASM2Language.decode does not preserve an empty circuit, with untaken_branch=True
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.ir.lang.qasm2 import OPENQASM2Language

circuit = Circuit(1)

compiled = OPENQASM2Language().decode(
    'OPENQASM 2.0;\n'
    'include "qelib1.inc";\n'
    'qreg q[1];\n'
    'creg never[1];\n'
    'if (never == 1) x q[0];\n'
)

expected, actual = circuit.get_unitary().numpy, compiled.get_unitary().numpy
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
