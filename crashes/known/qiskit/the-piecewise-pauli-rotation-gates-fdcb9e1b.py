# Qiskit 2.6.3: PiecewiseLinearPauliRotationsGate raises CircuitError on g=(n=2, at=[3]) (The amount of qubit(2)/clbit(0) arguments does not match the gate expectation (…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit.circuit.library import PiecewiseLinearPauliRotationsGate
from qiskit.quantum_info import Operator

def operator_of(operation):
    return Operator(operation).data

try:
    actual = operator_of(PiecewiseLinearPauliRotationsGate(num_state_qubits=2, breakpoints=sorted([3]), slopes=[1.0], offsets=[1.0], basis='Y'))[:len(expected), :len(expected[0])]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'arguments does not match the gate' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
