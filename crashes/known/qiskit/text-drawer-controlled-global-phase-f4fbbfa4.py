# Qiskit 2.6.3: QuantumCircuit.draw raises ValueError on [controlled controlled global phase] (min() arg is an empty sequence)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import GlobalPhaseGate

circuit = QuantumCircuit(2)
circuit.append(GlobalPhaseGate(0.0).control(1, annotated=False).control(1, annotated=False), [0, 1])

try:
    compiled = circuit
    str(compiled.draw('text'))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'arg is an empty sequence' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
