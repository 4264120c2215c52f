# BQSKit 1.2.1: Circuit.get_inverse loses precision on [unitary] (phase)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.ir.gates import ConstantUnitaryGate

circuit = Circuit(3)
circuit.append_gate(ConstantUnitaryGate(np.reshape([(0.9999999999875+4.999999999979167e-06j), 0j, 0j, 0j, 0j, 0j, 0j, 0j, 0j, (0.9999999999875+4.999999999979167e-06j), 0j, 0j, 0j, 0j, 0j, 0j, 0j, 0j, (0.9999999999875+4.999999999979167e-06j), 0j, 0j, 0j, 0j, 0j, 0j, 0j, 0j, (0.9999999999875+4.999999999979167e-06j), 0j, 0j, 0j, 0j, 0j, 0j, 0j, 0j, (-0.9999999999875-4.999999999979167e-06j), (-0+0j), (-0+0j), (-0+0j), 0j, 0j, 0j, 0j, (-0+0j), (-0.9999999999875-4.999999999979167e-06j), (-0+0j), (-0+0j), 0j, 0j, 0j, 0j, (-0+0j), (-0+0j), (-0.9999999999875-4.999999999979167e-06j), (-0+0j), 0j, 0j, 0j, 0j, (-0+0j), (-0+0j), (-0+0j), (-0.9999999999875-4.999999999979167e-06j)], (8, 8))), [1, 0, 2])

compiled = circuit.copy()
compiled = compiled + compiled.get_inverse() + compiled

expected, actual = circuit.get_unitary().numpy, compiled.get_unitary().numpy
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(9)}\nactual: {actual[:, worst].round(9)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=3e-06) else 1)
