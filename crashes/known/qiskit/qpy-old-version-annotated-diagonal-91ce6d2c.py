# Qiskit 2.6.3: qpy.dump raises QpyError on [diagonal], with version=oldest, after QuantumCircuit.inverse (Object type '<class 'type'>' is not supported in Value namespace)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import DiagonalGate

circuit = QuantumCircuit(2)
circuit.append(DiagonalGate([np.exp(1j * phase) for phase in [4.9, 4.524777960769379, -14.32477796076938, 1.3831853071795859]]), [0, 1])

try:
    compiled = circuit.compose(circuit.inverse(annotated=True)).compose(circuit)
    file = io.BytesIO()
    qpy.dump(compiled, file, version=qpy.QPY_COMPATIBILITY_VERSION)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QpyError' and "'>' is not supported in Value namespace." in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
