# Qiskit 2.6.3: PadDynamicalDecoupling changes the global phase of [h; x 3 times], with sequence=X, after BasisTranslator and ASAPScheduleAnalysis
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import qiskit.circuit
from qiskit import QuantumCircuit
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.circuit.library import XGate, get_standard_gate_name_mapping
from qiskit.quantum_info import Operator
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ASAPScheduleAnalysis, ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, PadDynamicalDecoupling, SabreSwap, TimeUnitConversion, TrivialLayout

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

def logical_part(matrix, wires, initial, final):
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = (len(wires), len(wires) - len(initial))
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2 ** count, 2 ** count)[:size, :size]

circuit = QuantumCircuit(2)
circuit.h(0)
circuit.x(1)
circuit.x(1)
circuit.x(1)
qubits = list(circuit.qubits)

basis = ['u', 'cx', 'x', 'y']
edges = [(0, 1), (1, 0)]
coupling_map = CouplingMap(edges)
target = make_target(2, basis, edges, durations=[8, 8, 8, 8, 8, 8, 160])
compiled = PassManager([
    TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
    SabreSwap(target, seed=0, trials=1),
    BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
    TimeUnitConversion(target=target), ASAPScheduleAnalysis(target=target),
    PadDynamicalDecoupling(dd_sequence=[XGate()], pulse_alignment=1, target=target),
]).run(circuit)
initial = [compiled.qubits[index] for index in compiled.layout.initial_index_layout(True)]
final = [compiled.qubits[index] for index in compiled.layout.final_index_layout()]

expected = logical_part(Operator(circuit).data, circuit.qubits[::-1], qubits, qubits)
actual = logical_part(Operator(compiled).data, compiled.qubits[::-1], initial, final)
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
