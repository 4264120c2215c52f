# Qiskit 2.6.3: GraphStateGate raises CircuitError on g=inverse (Invalid param type <class 'numpy.ndarray'> for gate graph_state_dg)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.circuit.library import GraphStateGate
from qiskit.quantum_info import Operator

def operator_of(operation):
    return Operator(operation).data

def symmetric(numbers, size, diagonal=True):
    upper = np.triu(np.reshape(numbers, (size, size)), 0 if diagonal else 1)
    return upper + np.triu(upper, 1).T

try:
    actual = operator_of(GraphStateGate(symmetric(np.mod([0], 2), 1, diagonal=False)).inverse(annotated=False))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'for gate graph_state_dg.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
