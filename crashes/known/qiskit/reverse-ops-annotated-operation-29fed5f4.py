# Qiskit 2.6.3: QuantumCircuit.reverse_ops raises AttributeError on [controlled h] (AnnotatedOperation' object has no attribute 'reverse_ops)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import HGate

circuit = QuantumCircuit(3)
circuit.append(HGate().control(2, annotated=True), [1, 0, 2])

try:
    compiled = circuit.reverse_ops().reverse_ops()
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
