# Qiskit 2.6.3: QuantumCircuit.compose raises QiskitError on an empty circuit, with wrap=True (Circuit with classical bits cannot be converted to gate)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit

circuit = QuantumCircuit(1, 1)

try:
    moved = QuantumCircuit(circuit.num_qubits, circuit.num_clbits).compose(circuit, [0], range(circuit.num_clbits)[::-1], wrap=True)
    compiled = QuantumCircuit(circuit.num_qubits, circuit.num_clbits).compose(moved, [0], range(circuit.num_clbits)[::-1])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'Circuit with classical bits cannot be converted to gate.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
