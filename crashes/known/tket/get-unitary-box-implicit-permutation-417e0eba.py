# TKET 2.18.5: ConjugationBox changes the meaning of an empty circuit, after Circuit.replace_SWAPs
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, ConjugationBox

def logical_part(matrix, wires, initial, final):
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = (len(wires), len(wires) - len(initial))
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2 ** count, 2 ** count)[:size, :size]

def flattened(circuit):
    """A copy on the default registers."""
    copy = circuit.copy()
    copy.flatten_registers()
    return copy

def blank_like(circuit):
    """An empty circuit on the same qubits and bits."""
    blank = Circuit()
    for qubit in circuit.qubits:
        blank.add_qubit(qubit)
    for bit in circuit.bits:
        blank.add_bit(bit)
    return blank

circuit = Circuit()
q = circuit.add_q_register('q', 2)
qubits = q.to_list()

compiled = circuit.copy()
cycle = compiled.qubits[:2]
compiled.SWAP(cycle[0], cycle[1])
moved1 = {qubit: qubit for qubit in compiled.qubits} | dict(zip(cycle, cycle[-1:] + cycle[:-1]))
compiled.replace_SWAPs()
whole = CircBox(flattened(compiled))
box = ConjugationBox(whole, whole)
compiled = blank_like(compiled).add_gate(box, compiled.qubits + compiled.bits)
final = [moved1[qubit] for qubit in qubits]

expected = logical_part(circuit.get_unitary(), circuit.qubits, qubits, qubits)
actual = logical_part(compiled.get_unitary(), compiled.qubits, qubits, final)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
