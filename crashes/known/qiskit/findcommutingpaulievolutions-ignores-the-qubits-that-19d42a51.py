# Qiskit 2.6.3: Commuting2qGateRouter changes the meaning of [cx], after BasisTranslator and with_commuting_blocks
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit import QuantumRegister, SessionEquivalenceLibrary, library
from qiskit.quantum_info import Operator, SparsePauliOp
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

circuit = QuantumCircuit(2)
circuit.cx(1, 0)

basis = ['rz', 'rx', 'rzz', 'rzx']
compiled = PassManager([BasisTranslator(SessionEquivalenceLibrary, basis)]).run(circuit)
compiled = with_commuting_blocks(compiled, full_width=False)
compiled = PassManager([FindCommutingPauliEvolutions(), Commuting2qGateRouter(SwapStrategy.from_line([0, 1]))]).run(compiled)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
