# TKET 2.18.5: Circuit.get_statevector raises RuntimeError on [subcircuit] (Cannot convert c[0] to Qubit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, OpType

def state_on(vector, order, wires):
    """A state on `order`, rearranged for `wires`; the first is most significant. A qubit that one lacks is in |0>."""
    state = np.asarray(vector, dtype=complex).reshape([2] * len(order))
    state = state[tuple((slice(None) if wire in wires else 0 for wire in order))]
    held = [wire for wire in order if wire in wires]
    for wire in wires:
        if wire not in held:
            state, held = (np.multiply.outer(state, [1, 0]), [*held, wire])
    return state.transpose([held.index(wire) for wire in wires]).ravel()

def tket_state(circuit, wires):
    return state_on(circuit.get_statevector(), circuit.qubits, wires) if 0 < circuit.n_qubits <= 11 else None

def moved_wires(circuit):
    """For each wire that the implicit permutation moves, the output at which it ends."""
    return {wire: end for wire, end in circuit.implicit_qubit_permutation().items() if wire != end}

def wires_of(circuit):
    used = set(moved_wires(circuit))
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            used.update(command.qubits)
    return sorted(used)

inner1 = Circuit(2, 1, name='sub')
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 3)
c = circuit.add_c_register('c', 1)
circuit.add_gate(box1, [q[2], q[0], c[0]])
qubits = q.to_list()

try:
    compiled = circuit
    simulated = compiled
    wires = list(dict.fromkeys([*qubits, *wires_of(simulated)]))
    state = tket_state(simulated, wires)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot convert' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
