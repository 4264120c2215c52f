# Cirq 1.8.0: toggle_tags changes the meaning of [subcircuit {measure}], with deep=True, after with_key_path_prefix
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def main():
    qubits = q = cirq.LineQubit.range(1)
    sub0_q = cirq.LineQubit.range(1)
    sub0 = cirq.FrozenCircuit(cirq.measure(sub0_q[0], key='m0'))
    circuit = cirq.Circuit(cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[0]}, measurement_key_map={'m0': 'cr'}))
    bits = [('cr', -1, 0)]  # (key, record, digit)

    compiled = cirq.with_key_path_prefix(circuit.copy(), ('outer',))
    compiled = cirq.toggle_tags(compiled, ('tag',), deep=True)
    final_bits = [('outer:' + key, record, digit) for key, record, digit in bits]

    state = product_state('1')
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

def is_spectator(op):
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all((qubit.dimension != 2 for qubit in op.qubits))

def rounds_of(op):
    """A subcircuit's operations, and the condition that ends their repetition, if any; as Cirq's simulator has them."""
    if op.repeat_until is None:
        return (list(op.mapped_circuit().all_operations()), None)
    return (list(op._mapped_single_loop().all_operations()), getattr(op, '_mapped_repeat_until', op.repeat_until))

def apply(matrix, axes, state):
    """Applies a gate whose most significant qubit is axes[0]."""
    count = len(axes)
    gate = np.asarray(matrix).reshape((2,) * (2 * count))
    return np.moveaxis(np.tensordot(gate, state, (list(range(count, 2 * count)), list(axes))), range(count), axes)

def holds(conditions, records):
    measured = {key: [cirq.LineQubit.range(len(row)) for row in rows] for key, rows in records.items()}
    store = cirq.ClassicalDataDictionaryStore(_records=records, _measured_qubits=measured)
    return all((condition.resolve(store) for condition in conditions))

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

def step(op, wires, records, state):
    axes = [list(wires).index(qubit) for qubit in op.qubits]
    if isinstance(op, cirq.ClassicallyControlledOperation):
        return follow([op._sub_operation] if holds(op._conditions, records) else [], wires, [(records, state)])
    if isinstance(op, cirq.CircuitOperation):
        body, until = rounds_of(op)
        running, finished = ([(records, state)], [])
        for _ in range(1 if until is None else 1000):
            running = follow(body, wires, running)
            finished += [branch for branch in running if until is None or holds([until], branch[0])]
            running = [branch for branch in running if until is not None and (not holds([until], branch[0]))]
        return finished
    if isinstance(op.gate, cirq.MeasurementGate):
        rows = [((), state)]
        for axis, flip in zip(axes, op.gate.full_invert_mask()):
            rows = [((*row, bit ^ flip), part) for row, whole in rows for bit, part in outcomes(axis, whole)]
        return [({**records, op.gate.mkey: [*records.get(op.gate.mkey, []), row]}, part) for row, part in rows]
    if cirq.is_measurement(op):
        return follow(cirq.decompose_once(op), wires, [(records, state)])
    parts = [apply(matrix, axes, state) for matrix in cirq.kraus(op)]
    return [(records, part) for part in parts if np.linalg.norm(part) > 1e-09]

def follow(ops, wires, branches):
    """Takes each branch, a pair of measurement records and a state, through the operations."""
    for op in ops:
        if not is_spectator(op):
            branches = [after for records, state in branches for after in step(op.untagged, wires, records, state)]
    return branches

def simulate(circuit, wires, state):
    results = []
    for records, part in follow(circuit.all_operations(), wires, [({}, state)]):
        bits = {}
        for key, rows in records.items():
            for record in range(-1, len(rows)):
                bits.update({(str(key), record, digit): int(value) for digit, value in enumerate(rows[record])})
        results.append((bits, part))
    return results

def on_wires(state, wires):
    """The state on the first wires, and |0> on the rest."""
    for _ in wires[state.ndim:]:
        state = np.multiply.outer(state, [1, 0])
    return state

def wires_of(circuit):
    return sorted((qubit for qubit in circuit.all_qubits() if qubit.dimension == 2), key=repr)

main()
