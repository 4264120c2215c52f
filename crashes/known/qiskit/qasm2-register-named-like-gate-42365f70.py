# Qiskit 2.6.3: qasm2.dumps gives invalid output for an empty circuit, with the name 'u1' ('u1' is already declared)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qasm2

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'u1')
circuit = QuantumCircuit(qr, cr)

compiled = qasm2.dumps(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm2.loads(compiled, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'creg u1[1];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
