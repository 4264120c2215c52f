# Qiskit 2.6.3: qpy.load raises TypeError on [controlled controlled u] (label expects a string or None)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import UGate

circuit = QuantumCircuit(3)
circuit.append(UGate(0.0, 0.0, 0.0).control(1, annotated=False).control(1, annotated=False), [1, 0, 2])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'label expects a string or' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
