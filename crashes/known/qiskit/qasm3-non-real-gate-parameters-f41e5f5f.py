# Qiskit 2.6.3: qasm3.dumps gives invalid output for [state_preparation], with disable_constants=True ('0j' is not a number)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit.library import StatePreparation

circuit = QuantumCircuit(2)
circuit.append(StatePreparation([0.0, 0.0, 1.0, 0.0]), [1, 0])

compiled = qasm3.dumps(circuit, disable_constants=True)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm3.loads(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'state_preparation(0j, 0j, (1+0j), 0j) q[1], q[0];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
