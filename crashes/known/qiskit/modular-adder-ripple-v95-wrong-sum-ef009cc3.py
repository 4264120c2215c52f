# Qiskit 2.6.3: HighLevelSynthesis changes the meaning of [x; modular_adder], after QuantumCircuit.tensor
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import ModularAdderGate
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HLSConfig, HighLevelSynthesis

def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial = layout.initial_index_layout()
            final = initial if layout.final_layout is None else layout.final_index_layout()
            starts = [initial[index] for index in starts if index < len(initial)]
            ends = [final[index] for index in ends if index < len(final)]
    qubits, count = (compiled.qubits, compiled.num_qubits)
    return ([qubits[index] for index in starts if index < count], [qubits[index] for index in ends if index < count])

def logical_part(matrix, wires, initial, final):
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = (len(wires), len(wires) - len(initial))
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2 ** count, 2 ** count)[:size, :size]

circuit = QuantumCircuit(4)
circuit.x(0)
circuit.append(ModularAdderGate(2), [1, 0, 3, 2])
qubits = list(circuit.qubits)

compiled = QuantumCircuit(QuantumRegister(1, 'spare4')).tensor(circuit)
compiled = PassManager([HighLevelSynthesis(hls_config=HLSConfig(ModularAdder=['ripple_v95', 'default']))]).run(compiled)
initial, final = placement(compiled, 4)

expected = logical_part(Operator(circuit).data, circuit.qubits[::-1], qubits, qubits)[:, 0]
actual = logical_part(Operator(compiled).data, compiled.qubits[::-1], initial, final)[:, 0]
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
