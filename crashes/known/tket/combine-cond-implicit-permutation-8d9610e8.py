# TKET 2.18.5: CombineCondPass permutes the qubits of an empty circuit, after Circuit.replace_SWAPs
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit
from pytket.passes import CombineCondPass

def logical_part(matrix, wires, initial, final):
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = (len(wires), len(wires) - len(initial))
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2 ** count, 2 ** count)[:size, :size]

circuit = Circuit()
q0 = circuit.add_q_register('q0', 2)
qubits = q0.to_list()

compiled = circuit.copy()
cycle = compiled.qubits[:2]
compiled.SWAP(cycle[0], cycle[1])
moved1 = {qubit: qubit for qubit in compiled.qubits} | dict(zip(cycle, cycle[-1:] + cycle[:-1]))
compiled.replace_SWAPs()
CombineCondPass().apply(compiled)
final = [moved1[qubit] for qubit in qubits]

expected = logical_part(circuit.get_unitary(), circuit.qubits, qubits, qubits)
actual = logical_part(compiled.get_unitary(), compiled.qubits, qubits, final)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
