# Qiskit 2.6.3: ContextAwareDynamicalDecoupling raises ValueError on [x; barrier twice; x], with min_duration=16, after BasisTranslator and ASAPScheduleAnalysis (list.remove(x): x not in list)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import QuantumCircuit
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ASAPScheduleAnalysis, ApplyLayout, BasisTranslator, ContextAwareDynamicalDecoupling, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TimeUnitConversion, TrivialLayout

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
circuit.x(2)
circuit.barrier(1, 0)
circuit.barrier(2, 0)
circuit.x(2)

try:
    basis = ['rz', 'sx', 'x', 'cz', 'y']
    edges = [(0, 1), (1, 2), (1, 0), (2, 1)]
    coupling_map = CouplingMap(edges)
    target = make_target(3, basis, edges, durations=[320, 48, 32, 48, 48])
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
        TimeUnitConversion(target=target), ASAPScheduleAnalysis(target=target),
        ContextAwareDynamicalDecoupling(target=target, min_duration=16),
    ]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and ': x not in list' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
