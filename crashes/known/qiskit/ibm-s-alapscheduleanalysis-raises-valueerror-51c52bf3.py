# Qiskit 2.6.3: ibm.ALAPScheduleAnalysis raises ValueError on [if], after SabreSwap and BasisTranslator (min() arg is an empty sequence)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.circuit.library import XGate, get_standard_gate_name_mapping
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout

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

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.if_test((cr, 1)):
    pass

try:
    basis = ['rz', 'sx', 'cx', 'if_else', 'switch_case', 'for_loop', 'while_loop', 'box']
    edges = [(0, 1), (1, 0)]
    coupling_map = CouplingMap(edges)
    target = make_target(2, basis, edges, durations=[160, 8, 40])
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
    ]).run(circuit)
    layout1 = compiled.layout
    from qiskit_ibm_runtime.transpiler import passes as ibm
    taken = compiled
    compiled = PassManager([ibm.scheduling.ALAPScheduleAnalysis(target=target), ibm.PadDynamicalDecoupling(dd_sequences=[XGate(), XGate()], pulse_alignment=target.pulse_alignment, target=target)]).run(taken)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'arg is an empty sequence' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
