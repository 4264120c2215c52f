# Qiskit 2.6.3: qasm2.dumps raises ValueError on [pauli_rotation twice] (operands could not be broadcast together with shapes (4,) (2,))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm2
from qiskit.circuit.library import PauliProductRotationGate
from qiskit.quantum_info import Pauli

circuit = QuantumCircuit(4)
circuit.append(PauliProductRotationGate(Pauli('II'), 0.0), [1, 2])
circuit.append(PauliProductRotationGate(Pauli('ZIZZ'), 0.0), [2, 0, 3, 1])

try:
        compiled = qasm2.dumps(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'operands could not be broadcast together with shapes' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
