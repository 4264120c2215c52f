# Qiskit 2.6.3: qasm3.dumps does not preserve [for loop {symbolic rz}], with a loop variable
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm3

circuit = QuantumCircuit(1)
with circuit.for_loop(range(1, 2, 1)) as index:
    circuit.rz(index / ((index * index) + 1.0), 0)

compiled = qasm3.dumps(circuit)

qasm_text = compiled
print(qasm_text)

qasm_text = re.sub(r"_\d{9,}|(?<=circuit)[-_]\d+|(?<=_loop_i)_\d+", "_N", qasm_text)  # these numbers differ from run to run
faulty = ['OPENQASM 3.0;', 'include "stdgates.inc";', 'qubit[1] q;', 'for int _loop_i_N in [1:1] {', 'rz(_loop_i_N/(1 + _loop_i_N*_loop_i_N)) q[0];', '}']
statements = [line.strip() for line in qasm_text.splitlines()]
sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)
