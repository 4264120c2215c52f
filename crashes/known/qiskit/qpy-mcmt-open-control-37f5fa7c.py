# Qiskit 2.6.3: qpy.dump raises AttributeError on [mcmt] (NoneType' object has no attribute 'data)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import MCMTGate, TdgGate

circuit = QuantumCircuit(2)
circuit.append(MCMTGate(TdgGate(), 1, 1, ctrl_state='0'), [0, 1])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
