# Qiskit 2.6.3: qpy.load raises QpyError on [pauli_rotation], with version=second to last (invalid parameter: No angle for pauli product rotation)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import PauliProductRotationGate
from qiskit.quantum_info import Pauli

circuit = QuantumCircuit(3)
circuit.append(PauliProductRotationGate(Pauli('XZX'), 0.0), [2, 0, 1])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file, version=max(qpy.QPY_VERSION - 2, qpy.QPY_COMPATIBILITY_VERSION))
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QpyError' and 'o angle for pauli product rotation' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
