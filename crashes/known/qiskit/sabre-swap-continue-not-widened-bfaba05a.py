# Qiskit 2.6.3: TwoQubitPeepholeOptimization changes the meaning of [for loop {continue; cx}], after TrivialLayout and SabreSwap
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import ClassicalRegister, QuantumCircuit
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.quantum_info import Statevector
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout, TwoQubitPeepholeOptimization

def main():
    circuit = QuantumCircuit(3)
    with circuit.for_loop(range(1, 2, 1)):
        circuit.continue_loop()
        circuit.cx(2, 0)
    qubits = list(circuit.qubits)

    basis = ['rz', 'sx', 'cp', 'if_else', 'switch_case', 'for_loop', 'while_loop', 'box', 'break_loop', 'continue_loop']
    edges = [(0, 1), (1, 2), (1, 0), (2, 1)]
    coupling_map = CouplingMap(edges)
    target = make_target(3, basis, edges)
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        TwoQubitPeepholeOptimization(target),
    ]).run(circuit)
    final = [compiled.qubits[index] for index in compiled.layout.final_index_layout()]

    def outcomes(circuit, end):
        whole = circuit.copy()
        whole.add_register(read := ClassicalRegister(1, 'read'))
        whole.measure([end[1]], read)
        return {''.join(str(shot[bit]) for bit in read) for shot in map(run_once, [whole] * 20)}

    expected, actual = sorted(outcomes(circuit, qubits)), sorted(outcomes(compiled, final))
    print(f"expected: {expected}\nactual:   {actual}")
    sys.exit(0 if actual == expected else 1)

STANDARD_GATES = get_standard_gate_name_mapping()

def make_target(num_qubits, basis, edges=None, one_gate_per_edge=False, fixed_angles=None, errors=(), durations=(), **timing):
    """Error rates and durations (in dt) are dealt out in turn, and so are the two-qubit gates if each edge has one."""
    target = Target(num_qubits=num_qubits, dt=1e-09, **timing)
    gates = {name: STANDARD_GATES[name] for name in [*basis, 'measure', 'reset', 'delay'] if name in STANDARD_GATES}
    entanglers = [name for name, gate in gates.items() if gate.num_qubits == 2]
    error, duration = (itertools.cycle(errors or [None]), itertools.cycle([time * 1e-09 for time in durations] or [None]))
    pairs = sorted({tuple(sorted(edge)) for edge in edges or ()})
    for name, gate in gates.items():
        if fixed_angles and name in fixed_angles:
            gate = gate.base_class(fixed_angles[name])
        if edges is None and (not errors) and (not durations):
            target.add_instruction(gate)
            continue
        sites = list(edges if edges and name in entanglers else itertools.permutations(range(num_qubits), gate.num_qubits))
        if one_gate_per_edge and edges and (name in entanglers):
            sites = [site for site in sites if entanglers[pairs.index(tuple(sorted(site))) % len(entanglers)] == name]
        if name == 'delay':
            target.add_instruction(gate, dict.fromkeys(sites))
        elif sites:
            target.add_instruction(gate, {site: InstructionProperties(next(duration), next(error)) for site in sites})
    for name in basis:
        if name not in gates:
            target.add_instruction(getattr(qiskit.circuit, name.title().replace('_', '') + 'Op'), name=name)
    return target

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

main()
