# Qiskit 2.6.3: qasm3.dumps raises KeyError on [if], with a classical expression as a condition, after QuantumCircuit.reverse_bits ('ClassicalRegister(3, 'c')' is not defined in the current context)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit.classical import expr, types

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(3, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.if_test(expr.cast(cr, types.Bool())):
    pass

try:
    compiled = circuit.reverse_bits().reverse_bits()
    exported = compiled
    if exported.layout:
        exported.barrier()  # names every qubit
    compiled = qasm3.dumps(exported)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError' and "')' is not defined in the current context" in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
