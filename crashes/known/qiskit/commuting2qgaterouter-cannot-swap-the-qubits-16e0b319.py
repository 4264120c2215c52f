# Qiskit 2.6.3: Commuting2qGateRouter raises CircuitError on [cx], after BasisTranslator and with_commuting_blocks (Bit \'<Qubit register=(3, "all"), index=0>\' is not in the circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import SessionEquivalenceLibrary, library
from qiskit.quantum_info import SparsePauliOp
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import BasisTranslator, Commuting2qGateRouter, SwapStrategy
from qiskit.transpiler.passes.routing.commuting_2q_gate_routing import FindCommutingPauliEvolutions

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

qr = QuantumRegister(1, 'qr')
qr2 = QuantumRegister(2, 'qr1')
cr = ClassicalRegister(1, 'q')
circuit = QuantumCircuit(qr, qr2, cr)
circuit.cx(2, 0)

try:
    basis = ['rx', 'ry', 'rzz']
    compiled = PassManager([BasisTranslator(SessionEquivalenceLibrary, basis)]).run(circuit)
    compiled = with_commuting_blocks(compiled)
    compiled = PassManager([FindCommutingPauliEvolutions(), Commuting2qGateRouter(SwapStrategy.from_line([0, 1, 2]))]).run(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'is not in the circuit.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
