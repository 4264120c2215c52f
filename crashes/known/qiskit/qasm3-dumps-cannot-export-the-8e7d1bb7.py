# Qiskit 2.6.3: qasm3.dumps raises QASM3ExporterError on [id], with includes=none (failed to export gate 'id' that has no definition)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3

circuit = QuantumCircuit(1)
circuit.id(0)

try:
        compiled = qasm3.dumps(circuit, includes=())
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QASM3ExporterError' and 'that has no definition' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
