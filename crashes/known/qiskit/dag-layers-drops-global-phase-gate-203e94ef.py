# Qiskit 2.6.3: DAGCircuit.layers changes the global phase of [global phase]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit.library import GlobalPhaseGate
from qiskit.converters import circuit_to_dag, dag_to_circuit
from qiskit.quantum_info import Operator

circuit = QuantumCircuit(1)
circuit.append(GlobalPhaseGate(pi), [])

dag = circuit_to_dag(circuit)
rebuilt = dag.copy_empty_like()
for layer in dag.layers():
    for node in layer['graph'].op_nodes():
        rebuilt.apply_operation_back(node.op, node.qargs, node.cargs)
compiled = dag_to_circuit(rebuilt)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
