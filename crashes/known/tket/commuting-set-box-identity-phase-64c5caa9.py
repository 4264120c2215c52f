# TKET 2.18.5: Building a circuit changes the global phase of [pauli_evolution]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, Pauli, PauliExpCommutingSetBox, Unitary2qBox

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(PauliExpCommutingSetBox([([Pauli.Z, Pauli.X], -2), ([Pauli.I, Pauli.I], -1.646), ([Pauli.Z, Pauli.I], -2)]), [q[1], q[0]])
qubits = q.to_list()
bits = []

compiled, initial, final_bits = circuit, qubits, bits

# The same, by each operation's defining matrix.
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(Unitary2qBox(np.array([[-0.8493404002633165+0.5278455119450667j, 0.0, 0.0, 0.0], [0.0, -0.8493404002633163+0.5278455119450666j, 0.0, 0.0], [0.0, 0.0, -0.8493404002633165+0.5278455119450665j, 0.0], [0.0, 0.0, 0.0, -0.8493404002633165+0.5278455119450665j]])), [q[1], q[0]])

expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
