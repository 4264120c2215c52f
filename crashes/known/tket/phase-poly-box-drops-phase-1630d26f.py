# TKET 2.18.5: PhasePolyBox changes the global phase of [global phase]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, PhasePolyBox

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
q = circuit.add_q_register('q', 1)
circuit.add_phase(1)

compiled = circuit.copy()
box = PhasePolyBox(flattened(compiled))
compiled = blank_like(compiled).add_circuit(box.get_circuit(), compiled.qubits)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
