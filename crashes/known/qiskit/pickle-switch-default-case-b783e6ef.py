# Qiskit 2.6.3: pickle.dumps raises ValueError on [switch] (invalid case specifier)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import pickle
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.switch(cr[0]) as case:
    with case(case.DEFAULT):
        pass

try:
    compiled = pickle.loads(pickle.dumps(circuit))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'invalid case specifier' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
