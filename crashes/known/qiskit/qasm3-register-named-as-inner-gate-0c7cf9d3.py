# Qiskit 2.6.3: qasm3.dumps gives invalid output for [pauli_evolution], with several registers and the name 'sxdg' ('sxdg' is already declared)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit.library import PauliEvolutionGate
from qiskit.quantum_info import SparsePauliOp

qr = QuantumRegister(1, 'qr0')
qr2 = QuantumRegister(1, 'sxdg')
circuit = QuantumCircuit(qr, qr2)
circuit.append(PauliEvolutionGate(SparsePauliOp.from_list([('YY', 2.0)]), 0.0), [1, 0])

compiled = qasm3.dumps(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm3.loads(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'qubit[1] sxdg;'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
