# Qiskit 2.6.3: qasm3.dumps gives invalid output for [symbolic global phase], with the name 'default' (expected a name, found the keyword 'default')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit import Parameter

theta = Parameter('default')
circuit = QuantumCircuit(1)
circuit.global_phase += theta

compiled = qasm3.dumps(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm3.loads(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'input float[64] default;'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
