# Qiskit 2.6.3: qasm3.dumps_experimental gives invalid output for [global phase] (the gate 'global_phase' has no qubits)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit.library import GlobalPhaseGate

qr = QuantumRegister(1, 'qr')
circuit = QuantumCircuit(qr)
circuit.append(GlobalPhaseGate(0.0), [])

compiled = qasm3.dumps_experimental(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm3.loads(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'gate global_phase(_gate_p_0)  {'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
