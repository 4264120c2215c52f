# Qiskit 2.6.3: qasm2.dumps gives invalid output for [initialize] (a gate's body cannot hold 'reset')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm2
from qiskit.circuit.library import Initialize

circuit = QuantumCircuit(2)
circuit.append(Initialize([1.0, 0.0, 0.0, 0.0]), [1, 0])

compiled = qasm2.dumps(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm2.loads(compiled, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'gate initialize(param0,param1,param2,param3) q0,q1 { reset q0; reset q1; state_preparation(1.0,0,0,0) q0,q1; }'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
