# Qiskit 2.6.3: CollectCliffords changes the meaning of [subcircuit; x]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords

def subcircuit():
    block = QuantumCircuit(1, name='v')
    return block
circuit = QuantumCircuit(1)
circuit.append(subcircuit().to_gate(), [0])
circuit.x(0)

compiled = PassManager([CollectCliffords()]).run(circuit)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
