# Qiskit 2.6.3: qasm3.dumps raises ValueError on [linear_function twice], with disable_constants=True (operands could not be broadcast together with shapes (4,4) (2,2))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit.library import LinearFunction

circuit = QuantumCircuit(4)
circuit.append(LinearFunction([[0, 1, 1, 1], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1]]), [2, 0, 1, 3])
circuit.append(LinearFunction([[1, 0], [0, 1]]), [3, 1])

try:
        compiled = qasm3.dumps(circuit, disable_constants=True)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'operands could not be broadcast together with shapes' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
