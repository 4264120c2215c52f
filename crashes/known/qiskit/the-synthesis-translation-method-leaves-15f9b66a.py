# Qiskit 2.6.3: transpile gives invalid output for [id], with translation_method=synthesis (outside the basis)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import ControlFlowOp

ALWAYS_ALLOWED = ('barrier', 'store', 'measure', 'reset', 'delay', 'break_loop', 'continue_loop')

WITH_BLOCKS = frozenset({'if_else', 'switch_case', 'for_loop', 'while_loop', 'box'})

def leaves(circuit, places=None):
    """Each instruction with the indices of its qubits in the whole circuit, looking inside control flow."""
    index = dict(zip(circuit.qubits, range(circuit.num_qubits) if places is None else places))
    for item in circuit.data[:]:
        qubits = tuple([index[qubit] for qubit in item.qubits])
        if item.is_control_flow() and isinstance(item.operation, ControlFlowOp):
            for block in item.operation.blocks:
                yield from leaves(block, qubits)
        else:
            yield (item, qubits)

def names_in(circuit):
    names = set(circuit.count_ops())
    if names.isdisjoint(WITH_BLOCKS):
        return names
    return {item.name for item, _ in leaves(circuit)}

def outside_basis(circuit, basis):
    return [f'outside the basis: {name}' for name in sorted(names_in(circuit).difference(basis, ALWAYS_ALLOWED))]

circuit = QuantumCircuit(1)
circuit.id(0)

basis = ['u1', 'rx']
compiled = transpile(circuit, optimization_level=0, basis_gates=basis, seed_transpiler=0, translation_method='synthesis')

problems = [problem for problem in outside_basis(compiled, basis) if problem.startswith('outside the basis')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
