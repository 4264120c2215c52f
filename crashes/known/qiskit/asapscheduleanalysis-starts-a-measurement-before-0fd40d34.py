# Qiskit 2.6.3: ASAPScheduleAnalysis gives invalid output for [measure; x], with a qubit that is used after its measurement and latency=16, after SabreSwap and BasisTranslator (instructions overlap)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
from collections import Counter
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import QuantumCircuit
from qiskit.circuit import ControlFlowOp, SessionEquivalenceLibrary
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ASAPScheduleAnalysis, ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, SetIOLatency, TimeUnitConversion, TrivialLayout

def main():
    circuit = QuantumCircuit(1, 1)
    circuit.measure(0, 0)
    circuit.x(0)

    basis = ['rz', 'ecr', 'rx']
    edges = [(0, 1), (1, 0)]
    coupling_map = CouplingMap(edges)
    target = make_target(2, basis, edges, durations=[80, 360, 40, 160, 360])
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
        SetIOLatency(16), TimeUnitConversion(target=target), ASAPScheduleAnalysis(target=target),
    ]).run(circuit)

    problems = [problem for problem in misscheduled(compiled, target) if problem.startswith('instructions overlap')]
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

def misscheduled(circuit, target, shortest=False):
    """By its `op_start_times`, no two instructions overlap. The `shortest` schedule ends with its critical path."""
    if (missing := unsupported(circuit, target)):
        return missing
    found, free, earliest = ([], Counter(), Counter())
    for (item, qubits), start in zip(leaves(circuit), getattr(circuit, 'op_start_times', ())):
        if any((start < free[qubit] for qubit in qubits)):
            found.append(f'instructions overlap: {item.name} on {qubits} starts at {start}')
        duration, wires = (duration_of(item, qubits, target), [*qubits, *item.clbits])
        soonest = max([earliest[wire] for wire in wires], default=0)
        for wire in wires:
            free[wire], earliest[wire] = (start + duration, soonest + duration)
    end, least = (max(free.values(), default=0), max(earliest.values(), default=0))
    return found + [f'a needlessly long schedule: {end} in place of {least}'] * (shortest and end > least)

main()
