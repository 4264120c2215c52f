# Qiskit 2.6.3: qpy.dump does not preserve [delay] (changed delays)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister, qpy

qr = QuantumRegister(1, 'anc')
circuit = QuantumCircuit(qr)
circuit.delay(1, 0, unit='ms')

file = io.BytesIO()
qpy.dump(circuit, file)
compiled = qpy.load(io.BytesIO(file.getvalue()))[0]

print(circuit, compiled, sep='\n')
sys.exit(0 if compiled == circuit else 1)
