# Qiskit 2.6.3: qpy.load raises QpyError on [controlled pauli_rotation], with version=oldest ("binary parsing error: \n ╺━━━━━━━━━━━━━━━━━━━━┅ Backtrace ┅━━━━━━━━━━━━━━━━━━━…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qpy
from qiskit.circuit.library import PauliEvolutionGate
from qiskit.quantum_info import Pauli

circuit = QuantumCircuit(3)
circuit.append(PauliEvolutionGate(Pauli('YZ'), (0.0) / 2).control(1, annotated=False), [2, 0, 1])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file, version=qpy.QPY_COMPATIBILITY_VERSION)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QpyError' and 'binary parsing error' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
