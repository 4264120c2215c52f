# Qiskit 2.6.3: qasm3.dumps_experimental panics on [subcircuit named 'delay'] (the caller is responsible for knowing the correct type: "not a standard instruc…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3

def subcircuit(angle0, angle1):
    block = QuantumCircuit(1, name='delay')
    return block
circuit = QuantumCircuit(1)
circuit.append(subcircuit(0.0, 0.0).to_gate(), [0])

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
        compiled = qasm3.dumps_experimental(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'the caller is responsible for knowing the correct type' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
