# Qiskit 2.6.3: ibm.PadDynamicalDecoupling gives invalid output for [cx], after SabreSwap and BasisTranslator (idle time is not padded)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import QuantumCircuit
from qiskit.circuit import ControlFlowOp, SessionEquivalenceLibrary
from qiskit.circuit.library import XGate, get_standard_gate_name_mapping
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout

def main():
    circuit = QuantumCircuit(3)
    circuit.cx(2, 0)

    basis = ['rz', 'rx', 'cz', 'x']
    edges = [(0, 1), (1, 2), (1, 0), (2, 1)]
    coupling_map = CouplingMap(edges)
    target = make_target(3, basis, edges, durations=[720, 32, 80])
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
    ]).run(circuit)
    from qiskit_ibm_runtime.transpiler import passes as ibm
    taken = compiled
    compiled = PassManager([ibm.scheduling.ALAPScheduleAnalysis(target=target), ibm.PadDynamicalDecoupling(dd_sequences=[XGate(), XGate()], pulse_alignment=target.pulse_alignment, target=target)]).run(taken)

    problems = [problem for problem in mistimed(compiled, target) if problem.startswith('idle time is not padded')]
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

ALWAYS_ALLOWED = ('barrier', 'store', 'measure', 'reset', 'delay', 'break_loop', 'continue_loop')

def unsupported(circuit, target):
    used = {(item.name, qubits) for item, qubits in leaves(circuit) if item.name not in ALWAYS_ALLOWED}
    missing = sorted((use for use in used if not target.instruction_supported(*use)))
    return [f'not in the target: {name} on {qubits}' for name, qubits in missing]

def duration_of(item, qubits, target):
    if item.name == 'delay':
        return item.params[0]
    return round(target[item.name][qubits].duration / target.dt) if qubits and item.name != 'barrier' else 0

def mistimed(circuit, target, aligned=False):
    """In a padded circuit, delays alone bring the qubits of each instruction to the same time."""
    if (missing := unsupported(circuit, target)):
        return missing
    found, clocks = ([], [0] * circuit.num_qubits)
    for item, qubits in leaves(circuit):
        starts = {clocks[qubit] for qubit in qubits}
        if len(starts) > 1:
            found.append(f'idle time is not padded: before {item.name} on {qubits}')
        start = max(starts, default=0)
        grid = target.acquire_alignment if item.name in ('measure', 'reset') else target.pulse_alignment
        if aligned and start % grid and (item.name not in ('delay', 'barrier')):
            found.append(f'not aligned: {item.name} on {qubits} starts at {start}')
        for qubit in qubits:
            clocks[qubit] = start + duration_of(item, qubits, target)
    return found

main()
