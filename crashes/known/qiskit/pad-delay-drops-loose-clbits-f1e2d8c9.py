# Qiskit 2.6.3: PadDelay changes the meaning of [measure], with a bit or qubit outside any register, after BasisTranslator and ASAPScheduleAnalysis
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import qiskit.circuit
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Clbit, SessionEquivalenceLibrary
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.providers.basic_provider import BasicSimulator
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ASAPScheduleAnalysis, ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, PadDelay, SabreSwap, TimeUnitConversion, TrivialLayout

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
cr = [Clbit() for _ in range(1)]
cr2 = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr, cr2)
circuit.measure(0, 1)
qubits = list(circuit.qubits)

basis = ['u', 'cp']
edges = [(0, 1), (1, 0)]
coupling_map = CouplingMap(edges)
target = make_target(2, basis, edges, durations=[24])
compiled = PassManager([
    TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
    SabreSwap(target, seed=0, trials=1),
    BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
    TimeUnitConversion(target=target), ASAPScheduleAnalysis(target=target),
    PadDelay(target=target),
]).run(circuit)
initial = [compiled.qubits[index] for index in compiled.layout.initial_index_layout(True)]

def outcomes(circuit, start):
    whole = circuit.copy_empty_like()
    whole.x(start[0])
    whole.data = [*whole.data, *circuit.data]
    counts = BasicSimulator().run(whole, shots=20, seed_simulator=0).result().data()['counts']
    return {''.join(str(int(key, 16) >> whole.find_bit(bit).index & 1) for bit in circuit.clbits[:2]) for key in counts}

expected, actual = sorted(outcomes(circuit, qubits)), sorted(outcomes(compiled, initial))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
