# Qiskit 2.6.3: ibm.ConvertIdToDelay gives invalid output for [if {if {id}}] (not removed)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import ControlFlowOp
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.transpiler import InstructionProperties, PassManager, Target

def main():
    qr = QuantumRegister(1, 'q')
    cr = ClassicalRegister(1, 'c')
    circuit = QuantumCircuit(qr, cr)
    with circuit.if_test((cr, 1)) as otherwise:
        pass
    with otherwise:
        with circuit.if_test((cr, 1)):
            circuit.id(0)

    basis = ['x', 'if_else', 'switch_case', 'for_loop', 'while_loop', 'box']
    target = make_target(1, basis, durations=[320, 320, 48, 48, 720])
    from qiskit_ibm_runtime.transpiler import passes as ibm
    taken = circuit
    compiled = PassManager([ibm.ConvertIdToDelay(target.durations(), 'x')]).run(taken)

    problems = [problem for problem in left_over(compiled, ['id']) if problem.startswith('not removed')]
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

def left_over(circuit, names):
    return [f'not removed: {name}' for name in sorted(names_in(circuit).intersection(names))]

main()
