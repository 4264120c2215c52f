# Qiskit 2.6.3: qasm3.dumps_experimental gives invalid output for [phase_oracle] (expected ';', found 'q')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit.library import PhaseOracleGate

circuit = QuantumCircuit(2)
circuit.append(PhaseOracleGate('(~x0 & ~x1)', var_order=['x0', 'x1']), [0, 1])

compiled = qasm3.dumps_experimental(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm3.loads(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'Phase Oracle q[0], q[1];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
