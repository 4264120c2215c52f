# Qiskit 2.6.3: qpy.dump does not preserve [inverse state_preparation; power 0.25 of global phase]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import GlobalPhaseGate, StatePreparation
from qiskit.quantum_info import Operator

circuit = QuantumCircuit(3)
circuit.append(StatePreparation([0.35355339059327373, 0.35355339059327373, -0.35355339059327373j, -0.35355339059327373j, -0.35355339059327373, -0.35355339059327373, 0.35355339059327373j, 0.35355339059327373j]).inverse(), [2, 1, 0])
circuit.append(GlobalPhaseGate(0.0).power(0.25), [])

file = io.BytesIO()
qpy.dump(circuit, file)
compiled = qpy.load(io.BytesIO(file.getvalue()))[0]

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
