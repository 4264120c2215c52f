# Qiskit 2.6.3: transpile does poorly on [rxx twice] (far more two-qubit gates than with cx as the target gate)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile

circuit = QuantumCircuit(2)
circuit.rxx(pi, 0, 1)
circuit.rxx(pi, 1, 0)

basis = ['rxx']
compiled = transpile(circuit, optimization_level=2, basis_gates=basis, seed_transpiler=0)
actual = compiled.num_nonlocal_gates()
basis = ['rz', 'sx', 'x', 'cx']
compiled = transpile(circuit, optimization_level=2, basis_gates=basis, seed_transpiler=0)
achievable = compiled.num_nonlocal_gates()

print(f"two-qubit gates: {actual:.3g}, where {achievable:.3g} would do")
sys.exit(1 if actual >= 1.5 * achievable + 2 else 0)
