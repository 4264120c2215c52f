# Qiskit 2.6.3: Isometry changes the global phase of [rz; rx; z; x]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit import Gate
from qiskit.circuit.library import Isometry
from qiskit.quantum_info import Operator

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

circuit = QuantumCircuit(2)
circuit.rz(0.0, 0)
circuit.rx(1.9, 1)
circuit.z(1)
circuit.x(0)

compiled = resynthesise(circuit, lambda run: Isometry(Operator(run).data, 0, 0).definition, range(1, 4))

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
