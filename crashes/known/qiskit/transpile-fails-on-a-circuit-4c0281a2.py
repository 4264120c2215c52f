# Qiskit 2.6.3: ApplyLayout raises TranspilerError on an empty circuit, after with_details (The 'layout' must be full (with ancilla))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import QuantumRegister
from qiskit.transpiler import CouplingMap

def on_registers(circuit, names):
    """An empty circuit like this one, whose qubits are dealt out to registers with these names."""
    names = [name for name in names if all((name != register.name for register in circuit.cregs))][:circuit.num_qubits]
    sizes = [len(circuit.qubits[start::len(names)]) for start in range(len(names))]
    registers = [QuantumRegister(*pair) for pair in zip(sizes, names)] or [QuantumRegister(circuit.num_qubits, 'all')]
    return QuantumCircuit(*registers, circuit.clbits, *circuit.cregs, global_phase=circuit.global_phase)

def places_of(item, circuit):
    return [circuit.find_bit(qubit).index for qubit in item.qubits]

def with_details(circuit, names):
    """The same operations on registers with these names, with a name, metadata and some labels."""
    result = on_registers(circuit, names)
    result.name, result.metadata = ('déjà vu', {'shots': 100, 'notes': ['é', None, {'scale': 0.5}]})
    for count, item in enumerate(circuit.data):
        op = item.operation
        if item.is_standard_gate() and count % 2:
            op = op.to_mutable()
            op.label = f'step {count}'
        result.append(op, places_of(item, circuit), item.clbits)
    return result

circuit = QuantumCircuit(3)

try:
    edges = [(1, 3), (3, 2), (2, 0), (3, 1), (2, 3), (0, 2)]
    coupling_map = CouplingMap(edges)
    compiled = with_details(circuit, ['ancilla0', 'ancilla', 'q0'])
    compiled = transpile(compiled, optimization_level=0, coupling_map=coupling_map, seed_transpiler=0)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TranspilerError' and 'must be full' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
