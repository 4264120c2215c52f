# Qiskit 2.6.3: circuit_to_dag with qubit_order gives a wrong value for n=2, start=[…], order=[1]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import Barrier, CircuitInstruction, Parameter
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.converters import circuit_to_dag, dag_to_circuit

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

def by_wire(rows):
    """All that a DAG keeps of their order."""
    return {wire: [row for row in rows if wire in row[1]] for _, wires, _ in rows for wire in wires}

def row_of(owner, item):
    """Of an instruction, or of a DAG's node."""
    qubits, clbits = (item.qargs, item.cargs) if hasattr(item, 'qargs') else (item.qubits, item.clbits)
    wires = [owner.find_bit(one).index for one in qubits] + [f'c{owner.find_bit(one).index}' for one in clbits]
    return (item.name, wires, [str(one) if getattr(one, 'parameters', None) else float(one) for one in item.params])

def rows_of(circuit):
    return [row_of(circuit, item) for item in circuit.data]

expected = {1: [('h', [1], [])]}
qc = from_rows(2, [('h', [0], [])])
actual = by_wire(rows_of(dag_to_circuit(circuit_to_dag(qc, qubit_order=[qc.qubits[at] for at in [1, 0]]))))

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if actual == expected else 1)
