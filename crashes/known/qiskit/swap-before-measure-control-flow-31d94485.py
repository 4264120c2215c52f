# Qiskit 2.6.3: OptimizeSwapBeforeMeasure drops swap from [measure; if {swap}; measure], with a bit that is written and read
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.quantum_info import Statevector
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import OptimizeSwapBeforeMeasure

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

qr = QuantumRegister(2, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
circuit.measure(1, 0)
with circuit.if_test((cr, 1)):
    circuit.swap(1, 0)
circuit.measure(0, 0)

compiled = PassManager([OptimizeSwapBeforeMeasure()]).run(circuit)

def outcomes(circuit):
    whole = circuit.copy_empty_like()
    whole.x(1)
    whole.data = [*whole.data, *circuit.data]
    return {''.join(str(shot[bit]) for bit in circuit.clbits[:1]) for shot in map(run_once, [whole] * 20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
