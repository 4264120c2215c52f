# Qiskit 2.6.3: qpy.load raises TypeError on [modular_adder] (ModularAdderGate.__init__() missing 1 required positional argument: 'num_state_…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import ModularAdderGate

circuit = QuantumCircuit(2)
circuit.append(ModularAdderGate(1), [1, 0])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'required positional argument' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
