# Qiskit 2.6.3: LightCone gives invalid output for [xx_plus_yy], with observable=r and observed=2 (another expectation value of a projector)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit.library import XXPlusYYGate
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import LightCone

def changed_observable(compiled, circuit, letter, qubits):
    """The observable is this Pauli, or this projector, on each of the qubits."""
    observable = Operator(np.eye(2 ** circuit.num_qubits))
    for qubit in qubits:
        observable = observable.compose(Operator.from_label(letter), [qubit])
    before, after = ((Operator(one).adjoint() @ observable @ Operator(one)).data for one in (circuit, compiled))
    return [f"another expectation value of a {('Pauli' if letter in 'XYZ' else 'projector')}"] * (not np.allclose(before, after, atol=0.001))

circuit = QuantumCircuit(2)
circuit.append(XXPlusYYGate(pi, 0.0), [1, 0])

compiled = PassManager([LightCone('rr', [0, 1])]).run(circuit)

problems = [problem for problem in changed_observable(compiled, circuit, 'r', [0, 1]) if problem.startswith('another expectation value of a projector')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
