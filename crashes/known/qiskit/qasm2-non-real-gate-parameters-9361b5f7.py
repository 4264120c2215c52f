# Qiskit 2.6.3: qasm2.dumps gives invalid output for [state_preparation] ('0.3710018522014714j' is not a number)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister, qasm2
from qiskit.circuit.library import StatePreparation

qr = QuantumRegister(2, 'q0')
circuit = QuantumCircuit(qr)
circuit.append(StatePreparation([(0.19816779584277033-0.3710018522014714j), (0.11431929558174213+0.4769183414688765j), (0.43412009990706457+0.21001640989013443j), (0.14615337923647861+0.5732705999381645j)]), [1, 0])

compiled = qasm2.dumps(circuit)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm2.loads(compiled, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    qasm_text = re.sub(r"_\d{9,}|(?<=circuit)[-_]\d+", "_N", qasm_text)  # these numbers differ from run to run
    faulty = 'state_preparation(0.19816779584277033-0.3710018522014714j,0.11431929558174213+0.4769183414688765j,0.43412009990706457+0.21001640989013443j,0.14615337923647861+0.5732705999381645j) q0[1],q0[0];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
