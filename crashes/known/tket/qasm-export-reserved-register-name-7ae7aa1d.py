# TKET 2.18.5: circuit_to_qasm_str gives invalid output for an empty circuit, with the name 'sqrt' ('sqrt' is built into the language, and cannot be declared)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.qasm import circuit_to_qasm_str

circuit = Circuit()
q = circuit.add_q_register('q', 1)
creg1 = circuit.add_c_register('sqrt', 1)

compiled = circuit.copy()
compiled = circuit_to_qasm_str(compiled, header='hqslib1')

qasm_text = compiled
print(qasm_text)

faulty = 'creg sqrt[1];'
sys.exit(1 if faulty in qasm_text else 0)
