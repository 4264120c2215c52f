# Qiskit 2.6.3: unitary.gridsynth gives invalid output for [rz], with epsilon=0.3 (over its error budget)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit import Gate
from qiskit.circuit.library import UnitaryGate
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import UnitarySynthesis

def resynthesise(circuit, synthesise, widths, names=()):
    """Replaces each run of gates that spans so many qubits, and has only these names, by `synthesise(run)`."""
    result, run, qubits = (circuit.copy_empty_like(), [], [])
    items = [*circuit.data, None]
    for item in items:
        is_gate = item is not None and isinstance(item.operation, Gate) and (not item.is_parameterized())
        fits = is_gate and (not getattr(item.operation, 'condition', None)) and (0 < len(item.qubits) <= widths[-1])
        fits = fits and (not names or (item.name in names and item.is_standard_gate()))
        if run and (not (fits and len({*qubits, *item.qubits}) <= widths[-1])):
            block = QuantumCircuit(len(qubits))
            for member in run:
                block.append(member.operation, [qubits.index(qubit) for qubit in member.qubits])
            result.compose(synthesise(block) if len(qubits) in widths else block, qubits, inplace=True)
            run, qubits = ([], [])
        if fits:
            run.append(item)
            qubits += [qubit for qubit in item.qubits if qubit not in qubits]
        elif item is not None:
            result.append(item)
    return result

ROUNDING = 1e-12

def over_budget(synthesise, circuit, budget, name=''):
    """The circuit's one-qubit gates of this name and their inverses go through `synthesise`, each on its own qubit."""
    chosen = (item for item in circuit.data if item.is_standard_gate() and (not item.is_parameterized()))
    gates = [item.operation for item in chosen if len(item.qubits) == 1 and name in ('', item.name)]
    gates += [gate.inverse() for gate in gates]
    spread, parts, found = (QuantumCircuit(len(gates)), [np.eye(2)] * len(gates), [])
    for qubit, gate in enumerate(gates):
        spread.append(gate, [qubit])
    made = synthesise(spread)
    for item in made.data:
        qubit = made.find_bit(item.qubits[0]).index
        parts[qubit] = item.operation.to_matrix() @ parts[qubit]
    for gate, part in zip(gates, parts):
        phase = np.exp(1j * np.angle(np.vdot(part, gate.to_matrix())))
        if (error := np.linalg.norm(gate.to_matrix() - phase * part, 2)) > budget + ROUNDING:
            found.append(f'over its error budget: {gate.name}{gate.params} is off by {error:.3g}, with {budget:g} allowed')
    return found

circuit = QuantumCircuit(1)
circuit.rz(pi / 2, 0)

compiled = resynthesise(circuit, lambda run: UnitarySynthesis(['h', 't', 'tdg'], method='gridsynth', plugin_config={'epsilon': 0.3})(QuantumCircuit(run.num_qubits).compose(UnitaryGate(Operator(run).data))), range(1, 2))

problems = [problem for problem in over_budget(lambda gates: resynthesise(gates, lambda run: UnitarySynthesis(['h', 't', 'tdg'], method='gridsynth', plugin_config={'epsilon': 0.3})(QuantumCircuit(run.num_qubits).compose(UnitaryGate(Operator(run).data))), range(1, 2)), circuit, 0.3, '') if problem.startswith('over its error budget')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
