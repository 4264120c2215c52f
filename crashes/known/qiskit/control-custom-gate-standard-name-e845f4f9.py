# Qiskit 2.6.3: Building a circuit raises CircuitError on [controlled subcircuit named 'y'] ('Not sure how to combine these qubit arguments:\n [[<Qubit register=(2, "contro…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister

try:
    def subcircuit(angle0):
        block = QuantumCircuit(3, name='y')
        return block
    qr = QuantumRegister(5, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(subcircuit(0.0).to_gate().control(2, annotated=False), [0, 1, 2, 3, 4])
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'Not sure how to combine these qubit arguments:\\n' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
