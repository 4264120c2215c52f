# Qiskit 2.6.3: Optimize1qGates gives invalid output for [u 3 times] (a gate without a name)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import Optimize1qGates

circuit = QuantumCircuit(1)
circuit.u(pi, 0.0, 0.0, 0)
circuit.u(pi, 0.0, 0.0, 0)
circuit.u(pi, 0.0, 0.0, 0)

compiled = PassManager([Optimize1qGates()]).run(circuit)

problems = [problem for problem in ['a gate without a name'] * ('' in compiled.count_ops()) if problem.startswith('a gate without a name')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
