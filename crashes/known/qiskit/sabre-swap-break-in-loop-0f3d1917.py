# Qiskit 2.6.3: SabreSwap changes the meaning of [for loop {cx; break}], after TrivialLayout
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit
from qiskit.quantum_info import Statevector
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout

def run_once(circuit):
    """The bits after one shot."""
    state, bits, todo = (Statevector.from_label('0' * circuit.num_qubits), dict.fromkeys(circuit.clbits, 0), [*circuit])
    while todo:
        if isinstance((item := todo.pop(0)), str):
            continue
        op, qubits, clbits = (item.operation, item.qubits, item.clbits)
        blocks = [[*circuit.copy_empty_like().compose(one, qubits, clbits)] for one in getattr(op, 'blocks', ())]
        if op.name == 'if_else':
            read = op.condition[0] if hasattr(op.condition[0], 'size') else op.condition[:1]
            holds = sum((bits[bit] << place for place, bit in enumerate(read))) == op.condition[1]
            todo[:0] = [*blocks, []][not holds]
        elif op.name == 'for_loop':
            todo[:0] = [*blocks[0], 'continue_loop'] * len(op.params[0]) + ['break_loop']
        elif op.name in ('break_loop', 'continue_loop'):
            del todo[:todo.index(op.name)]
        elif op.name == 'measure':
            outcome, state = state.measure([circuit.qubits.index(qubits[0])])
            bits[clbits[0]] = int(outcome)
        else:
            state = state.evolve(op, [circuit.qubits.index(qubit) for qubit in qubits])
    return bits

circuit = QuantumCircuit(3)
with circuit.for_loop(range(1)):
    circuit.cx(2, 0)
    circuit.break_loop()
qubits = list(circuit.qubits)

edges = [(0, 1), (1, 2), (1, 0), (2, 1)]
coupling_map = CouplingMap(edges)
compiled = PassManager([
    TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
    SabreSwap(coupling_map, seed=0, trials=1),
]).run(circuit)
initial = [compiled.qubits[index] for index in compiled.layout.initial_index_layout(True)]
final = [compiled.qubits[index] for index in compiled.layout.final_index_layout()]

def outcomes(circuit, start, end):
    whole = circuit.copy_empty_like()
    whole.x(start[0])
    whole.data = [*whole.data, *circuit.data]
    whole.add_register(read := ClassicalRegister(1, 'read'))
    whole.measure([end[0]], read)
    return {''.join(str(shot[bit]) for bit in read) for shot in map(run_once, [whole] * 20)}

expected, actual = sorted(outcomes(circuit, qubits, qubits)), sorted(outcomes(compiled, initial, final))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
