# BQSKit 1.2.1: OPENQASM2Language.decode does not preserve [measure], with several registers
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.ir.gates import BarrierPlaceholder, CircuitGate, MeasurementPlaceholder, Reset
from bqskit.ir.lang.qasm2 import OPENQASM2Language

def main():
    circuit = Circuit(2)
    circuit.append_gate(MeasurementPlaceholder([('c', 1)], {1: ('c', 0)}), [1])
    qubits = list(range(2))
    bits = [('c', 0)]

    compiled = OPENQASM2Language().decode(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'qreg q[1];\n'
        'qreg q1[1];\n'
        'creg c[1];\n'
        'measure q1[0] -> c[0];\n'
    )
    final_bits = [('c', 0)]

    state = product_state('01')
    wires = list(dict.fromkeys([*qubits, *wires_of(compiled)]))
    expected = states_by_result(simulate(circuit, qubits, state), bits, list(qubits), qubits)
    actual = states_by_result(simulate(compiled, wires, on_wires(state, wires)), final_bits, wires, qubits)
    distance = difference_by_result(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)

def product_state(letters):
    """One axis for each qubit; r and l are the eigenstates of Y."""
    states = {'0': [1, 0], '1': [0, 1], '+': [1, 1], '-': [1, -1], 'r': [1, 1j], 'l': [1, -1j]}
    state = np.ones((), dtype=complex)
    for letter in letters:
        state = np.multiply.outer(state, np.array(states[letter]))
    return state / np.linalg.norm(state)

def states_by_result(branches, result_bits, wires, own):
    """For each value of the bits, the unnormalised density matrix left on the qubits `own`, with the others in |0>."""
    order = [wires.index(wire) for wire in [*(wire for wire in wires if wire not in own), *own]]
    found = {}
    for values, state in branches:
        result = ''.join((str(int(values.get(bit, 0))) for bit in result_bits))
        vector = state.transpose(order).ravel()[:2 ** len(own)]
        found[result] = found.get(result, 0) + np.outer(vector, vector.conj())
    return found

def difference_by_result(expected, actual):
    """Prints each result's probability on both sides, and sums how far they differ."""
    total = 0.0
    for result in sorted({*expected, *actual}):
        before, after = (np.atleast_2d(side.get(result, 0)) for side in (expected, actual))
        gap = float(np.linalg.norm(before - after))
        chances = f'probability {np.trace(before).real:.4f} before, {np.trace(after).real:.4f} after'
        print(f"bits {result or '(none)'}: {chances}; difference {gap:.3g}")
        total += gap
    return total

def leaves(circuit, qudits, params):
    """Each gate with its qudits and parameters. Those of a block are the operation's, and not its inner circuit's."""
    for op in circuit:
        own, params = (params[:op.num_params], params[op.num_params:])
        location = [qudits[qudit] for qudit in op.location]
        yield from (leaves(op.gate._circuit, location, own) if type(op.gate) is CircuitGate else [(op.gate, location, own)])

def gates_of(circuit):
    return leaves(circuit, range(circuit.num_qudits), [value for op in circuit for value in op.params])

def apply(matrix, axes, state):
    """Applies a gate whose most significant qubit is axes[0]."""
    count = len(axes)
    gate = np.asarray(matrix).reshape((2,) * (2 * count))
    return np.moveaxis(np.tensordot(gate, state, (list(range(count, 2 * count)), list(axes))), range(count), axes)

def outcomes(axis, state, reset=False):
    """Each possible result of measuring one qubit, with the unnormalised state that it leaves."""
    results = []
    for outcome in (0, 1):
        projector = np.zeros((2, 2))
        projector[0 if reset else outcome, outcome] = 1
        part = apply(projector, [axis], state)
        if np.linalg.norm(part) > 1e-05:
            results.append((outcome, part))
    return results

def simulate(circuit, wires, state):
    """A measurement is of the qudits that it names itself, as in the OpenQASM that BQSKit writes for it."""
    branches = [({}, state)]
    axis = list(wires).index
    for gate, qudits, params in gates_of(circuit):
        if isinstance(gate, MeasurementPlaceholder):
            for qudit, bit in gate.measurements.items():
                branches = [({**bits, bit: value}, part) for bits, old in branches for value, part in outcomes(axis(qudit), old)]
        elif isinstance(gate, Reset):
            branches = [(bits, part) for bits, old in branches for _, part in outcomes(axis(qudits[0]), old, True)]
        elif not isinstance(gate, BarrierPlaceholder):
            matrix = gate.get_unitary(params).numpy
            branches = [(bits, apply(matrix, list(map(axis, qudits)), old)) for bits, old in branches]
    return branches

def on_wires(state, wires):
    """The state on the first wires, and |0> on the rest."""
    for _ in wires[state.ndim:]:
        state = np.multiply.outer(state, [1, 0])
    return state

def wires_of(circuit):
    acting = [getattr(gate, 'measurements', qudits) for gate, qudits, _ in gates_of(circuit)]
    return sorted({qudit for qudits in acting for qudit in qudits})

main()
