# Qiskit 2.6.3: qpy.dump raises error on [if], with version=second to last (int too large to convert)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qpy

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(65, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.if_test((cr, 18446744073709551616)):
    pass

try:
    stored, file = circuit, io.BytesIO()
    qpy.dump(stored, file, version=max(qpy.QPY_VERSION - 2, qpy.QPY_COMPATIBILITY_VERSION))
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'error' and 'int too large to convert' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
