# Qiskit 2.6.3: Commuting2qGateRouter gives invalid output for [cx twice], after BasisTranslator and with_commuting_blocks (not coupled)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import ControlFlowOp, QuantumRegister, SessionEquivalenceLibrary, library
from qiskit.quantum_info import SparsePauliOp
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import BasisTranslator, Commuting2qGateRouter, SwapStrategy
from qiskit.transpiler.passes.routing.commuting_2q_gate_routing import FindCommutingPauliEvolutions

def main():
    circuit = QuantumCircuit(5)
    circuit.cx(0, 4)
    circuit.cx(2, 0)

    basis = ['rz', 'rx', 'rzz']
    compiled = PassManager([BasisTranslator(SessionEquivalenceLibrary, basis)]).run(circuit)
    compiled = with_commuting_blocks(compiled)
    compiled = PassManager([FindCommutingPauliEvolutions(), Commuting2qGateRouter(SwapStrategy.from_line([0, 1, 2, 3, 4]))]).run(compiled)

    problems = [problem for problem in uncoupled(compiled, [(0, 1), (1, 0), (1, 2), (2, 1), (2, 3), (3, 2), (3, 4), (4, 3)], only='PauliEvolution') if problem.startswith('not coupled')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)

def on_registers(circuit, names):
    """An empty circuit like this one, whose qubits are dealt out to registers with these names."""
    names = [name for name in names if all((name != register.name for register in circuit.cregs))][:circuit.num_qubits]
    sizes = [len(circuit.qubits[start::len(names)]) for start in range(len(names))]
    registers = [QuantumRegister(*pair) for pair in zip(sizes, names)] or [QuantumRegister(circuit.num_qubits, 'all')]
    return QuantumCircuit(*registers, circuit.clbits, *circuit.cregs, global_phase=circuit.global_phase)

def places_of(item, circuit):
    return [circuit.find_bit(qubit).index for qubit in item.qubits]

def with_commuting_blocks(circuit, full_width=True):
    """Two-qubit Pauli rotations that agree on each qubit's axis are gathered into one evolution gate."""
    result, terms, axes = (on_registers(circuit, ['q']), [], {})
    items = [*circuit.data, None]
    for item in items:
        qubits = places_of(item, circuit) if item else list(axes)
        letters = item.name[1:].upper() if item and re.fullmatch('r[xyz]{1,2}', item.name) else '?' * len(qubits)
        if any((axes.get(qubit, letter) != letter for qubit, letter in zip(qubits, letters))):
            support = list(range(circuit.num_qubits)) if full_width else list(axes)
            listed = [(label, [support.index(qubit) for qubit in pair], angle) for label, pair, angle in terms]
            operator = SparsePauliOp.from_sparse_list(listed, len(support))
            result.append(library.PauliEvolutionGate(operator, 0.5), support)
            terms, axes = ([], {})
        if len(letters) == 2 and '?' not in letters:
            terms.append((letters, qubits, item.params[0]))
            axes.update(zip(qubits, letters))
        elif item:
            result.append(item.operation, qubits, item.clbits)
    return result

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

ALWAYS_ALLOWED = ('barrier', 'store', 'measure', 'reset', 'delay', 'break_loop', 'continue_loop')

def uncoupled(circuit, edges, directed=False, only=''):
    found, allowed = ([], set(edges))
    for item, qubits in leaves(circuit):
        if len(qubits) > 1 and qubits not in allowed and (item.name not in ALWAYS_ALLOWED) and (only in ('', item.name)):
            if qubits[::-1] not in allowed:
                found.append(f'not coupled: {item.name} on {qubits}')
            elif directed:
                found.append(f'wrong direction: {item.name} on {qubits}')
    return found

main()
