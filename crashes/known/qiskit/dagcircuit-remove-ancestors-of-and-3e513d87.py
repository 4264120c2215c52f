# Qiskit 2.6.3: DAGCircuit.remove_ancestors_of gives a wrong value for start=[…, …], at=1
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import Barrier, CircuitInstruction, Parameter
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.converters import circuit_to_dag

symbol_named = functools.cache(Parameter)

def instruction_for(owner, row):
    name, wires, params = row
    qubits = [owner.qubits[wire] for wire in wires if isinstance(wire, int)]
    clbits = [owner.clbits[int(wire[1:])] for wire in wires if isinstance(wire, str)]
    if name == 'barrier':
        return CircuitInstruction(Barrier(len(qubits)), qubits)
    kind = get_standard_gate_name_mapping()[name].base_class
    return CircuitInstruction(kind(*(symbol_named(p) if isinstance(p, str) else p for p in params)), qubits, clbits)

def from_rows(width, rows, bits=2):
    built = QuantumCircuit(width, bits)
    for row in rows:
        built.append(instruction_for(built, row))
    return built

def node_on(dag, qubit, at):
    return list(dag.nodes_on_wire(dag.qubits[qubit], only_ops=True))[at]

expected = [{'h': 1}, 1, 1]
dag = circuit_to_dag(from_rows(1, [('h', [0], []), ('h', [0], [])]))
dag.remove_ancestors_of(node_on(dag, 0, 1))
actual = [dag.count_ops(), dag.size(), len(dag.op_nodes())]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if actual == expected else 1)
