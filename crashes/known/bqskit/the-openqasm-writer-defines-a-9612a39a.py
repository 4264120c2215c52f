# BQSKit 1.2.1: Circuit.to gives invalid output for [subcircuit {subcircuit}; subcircuit] ('circuitgate_473772482325451479' is already declared)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from bqskit import Circuit
from bqskit.ir.gates import CircuitGate

circuit = Circuit(2)
block1 = Circuit(2)
block2 = Circuit(2)
block1.append_gate(CircuitGate(block2), [1, 0], block2.params)
circuit.append_gate(CircuitGate(block1), [0, 1], block1.params)
block3 = Circuit(2)
circuit.append_gate(CircuitGate(block3), [0, 1], block3.params)

compiled = circuit.to('qasm')
print(qasm_text := compiled)

qasm_text = re.sub(r"_\d{9,}|(?<=circuit)[-_]\d+|(?<=_loop_i)_\d+", "_N", qasm_text)  # these numbers differ from run to run
faulty = 'gate circuitgate_N q0, q1 {'
sys.exit(1 if faulty in qasm_text else 0)
