# Qiskit 2.6.3: StarPreRouting raises IndexError on [store twice] (tuple index out of range)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import StarPreRouting

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
circuit.store(cr[0], cr[0])
circuit.store(cr[0], cr[0])

try:
    compiled = PassManager([StarPreRouting()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'tuple index out of range' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
