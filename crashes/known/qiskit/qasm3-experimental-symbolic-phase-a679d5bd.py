# Qiskit 2.6.3: qasm3.dumps_experimental panics on [symbolic global phase] (not yet implemented)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit import Parameter

theta = Parameter('phi')
qr = QuantumRegister(1, 'anc')
circuit = QuantumCircuit(qr)
circuit.global_phase += theta

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
        compiled = qasm3.dumps_experimental(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'not yet implemented' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
