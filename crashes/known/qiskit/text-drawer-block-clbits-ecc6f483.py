# Qiskit 2.6.3: QuantumCircuit.draw raises CircuitError on [if {measure}] (Could not locate provided bit: <Clbit register=(1, "c"), index=0>)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'cr0')
circuit = QuantumCircuit(qr, cr)
branch = QuantumCircuit(1, 1)
branch.measure(0, 0)
circuit.if_test((cr, 1), branch, [0], [0])

try:
    compiled = circuit
    str(compiled.draw('text'))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'Could not locate provided bit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
