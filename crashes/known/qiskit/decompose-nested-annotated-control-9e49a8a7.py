# Qiskit 2.6.3: UnrollCustomDefinitions raises QiskitError on [controlled subcircuit {controlled h}] ("Cannot unroll the circuit to the given basis, ['p', 'u', 'x', 'z', 'y', 'h', '…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import HGate

def subcircuit():
    block = QuantumCircuit(4, name='g1')
    block.append(HGate().control(2, annotated=True), [1, 2, 3])
    return block
circuit = QuantumCircuit(5)
circuit.append(subcircuit().to_gate().control(1, annotated=True), [1, 3, 2, 4, 0])

try:
    compiled = circuit.decompose()
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'Cannot unroll the circuit to the given basis,' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
