# Qiskit 2.6.3: qpy.dump gives invalid output for [x], after transpile (lost the start times)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import io
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import QuantumCircuit, qpy, transpile
from qiskit.circuit import ControlFlowOp
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.transpiler import InstructionProperties, Target

def main():
    circuit = QuantumCircuit(1)
    circuit.x(0)

    basis = ['rz', 'sx']
    target = make_target(1, basis, durations=[90, 40, 2, 10, 20])
    compiled = transpile(circuit, optimization_level=0, target=target, seed_transpiler=0, scheduling_method='asap')
    stored, file = compiled, io.BytesIO()
    qpy.dump(stored, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]

    problems = [problem for problem in lost_details(compiled, stored) if problem.startswith('lost the start times')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)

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

def details_of(circuit):
    """What rides beside a circuit's operations."""
    layout = circuit.layout
    return {'name': circuit.name, 'metadata': circuit.metadata, 'registers': [(register.name, register.size) for register in [*circuit.qregs, *circuit.cregs]], 'labels': [item.label for item, _ in leaves(circuit) if item.is_standard_gate() and item.label], 'layout': layout and (layout.initial_index_layout(), layout.final_layout and layout.final_index_layout()), 'start times': getattr(circuit, 'op_start_times', None)}

def lost_details(compiled, given):
    before, after = (details_of(given), details_of(compiled))
    return [f'lost the {key}: {before[key]} became {after[key]}' for key in before if before[key] != after[key]]

main()
