# Qiskit 2.6.3: qasm3.dumps_experimental gives invalid output for [subcircuit {reset}] (a gate's body cannot hold 'reset')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qasm3

def subcircuit():
    block = QuantumCircuit(2, 1, name='sub1')
    block.reset(0)
    return block
qr = QuantumRegister(2, 'q')
cr = ClassicalRegister(1, 'cr')
circuit = QuantumCircuit(qr, cr)
circuit.append(subcircuit().to_instruction(), [0, 1], [0])

compiled = qasm3.dumps_experimental(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm3.loads(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'reset _gate_q_0;'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
