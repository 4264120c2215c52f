# Qiskit 2.6.3: transpile does poorly on [cx 3 times] (far more estimated error than with layout_method=trivial)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import QuantumCircuit, transpile
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.transpiler import InstructionProperties, Target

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

circuit = QuantumCircuit(3)
circuit.cx(0, 1)
circuit.cx(0, 2)
circuit.cx(2, 1)

basis = ['rz', 'sx', 'cx']
edges = [(0, 1), (0, 2), (1, 0), (2, 0)]
target = make_target(3, basis, edges, errors=[0.05, 0.0001, 0.05, 1e-06, 0.0001, 0.05, 1e-06])
compiled = transpile(circuit, optimization_level=3, target=target, seed_transpiler=0)
actual = sum(target[item.name][tuple(map(compiled.qubits.index, item.qubits))].error for item in compiled.data)
basis = ['rz', 'sx', 'cx']
edges = [(0, 1), (0, 2), (1, 0), (2, 0)]
target = make_target(3, basis, edges, errors=[0.05, 0.0001, 0.05, 1e-06, 0.0001, 0.05, 1e-06])
compiled = transpile(circuit, optimization_level=3, target=target, seed_transpiler=0, layout_method='trivial')
achievable = sum(target[item.name][tuple(map(compiled.qubits.index, item.qubits))].error for item in compiled.data)

print(f"estimated error: {actual:.3g}, where {achievable:.3g} would do")
sys.exit(1 if actual >= 1.5 * achievable + 0.01 else 0)
