#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# distribution: the counts differ from the exact distribution in 35 fresh shots: total variation 1, Hellinger distan…

import sys
import traceback
from collections import Counter

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np


def main():
    qubits = q = cirq.LineQubit.range(1)
    circuit = cirq.Circuit(
        cirq.X(q[0]),
        cirq.measure(q[0], key='cr'),
        cirq.measure(q[0], key='cr'),
    )
    bits = [('cr', 0, 0), ('cr', 1, 0)]  # (key, record, digit)

    compiled = circuit
    simulated = compiled
    wires = list(dict.fromkeys([*qubits, *wires_of(simulated)]))
    sample = lambda *arguments: cirq_counts(cirq.StabilizerSampler, *arguments)
    measured = qubits, bits

    exact = outcome_chances(simulate(simulated, wires, product_state("0" * len(wires))), wires, *measured)  # by the SDK's own gate matrices
    expected = lambda seed: exact
    actual = lambda seed: shares(sample(simulated, *measured, 70, seed))
    sys.exit(1 if counts_differ(actual, expected, 70, tolerance=0.001) else 0)


def outcome_chances(branches, wires, qubits, bits):
    """The probability of each value of the bits, followed by the qubits measured at the end."""
    chances = {}
    for values, state in branches:
        record = ''.join((str(int(values.get(bit, 0))) for bit in bits))
        for digits in np.argwhere(abs(state) > 1e-09):
            outcome = record + ''.join((str(digits[wires.index(qubit)]) for qubit in qubits))
            chances[outcome] = chances.get(outcome, 0) + abs(state[tuple(digits)]) ** 2
    return chances


def cirq_parts(circuit):
    """The operations that a simulator meets one by one, those inside subcircuits too."""
    parts = []
    for op in circuit.all_operations():
        unrolled = getattr(op.without_classical_controls().untagged, 'mapped_circuit', None)
        parts += cirq_parts(unrolled()) if unrolled else [op]
    return parts


def cirq_runs(circuit, kind):
    import cirq
    if any((qubit.dimension != 2 for qubit in circuit.all_qubits())):
        return False
    parts = cirq_parts(circuit)
    if any(map(cirq.is_parameterized, parts)):
        return False
    if kind in (cirq.CliffordSimulator, cirq.StabilizerSampler):
        return all(map(cirq.CliffordSimulator.is_supported_operation, [*circuit.all_operations(), *parts]))
    return True


def cirq_counts(kind, circuit, qubits, bits, shots, seed, **options):
    import cirq
    if not cirq_runs(circuit, kind) or len(cirq_parts(circuit)) > 40:
        return None
    measured = circuit.unfreeze() + cirq.Circuit(cirq.measure(*qubits, key='at the end'))
    seeded = {} if kind is cirq.ClassicalStateSimulator else {'seed': seed}
    records = kind(**seeded, **options).run(measured, repetitions=shots).records
    columns = [records[key][:, row, digit] if key in records and row < records[key].shape[1] else np.zeros(shots) for key, row, digit in bits]
    table = np.column_stack([*columns, records['at the end'][:, 0]]).astype(int)
    return dict(Counter((''.join(map(str, row)) for row in table.tolist())))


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


def shares(counts):
    shots = sum(counts.values())
    return {outcome: count / shots for outcome, count in counts.items()}


def product_state(letters):
    """One axis for each qubit; r and l are the eigenstates of Y."""
    states = {'0': [1, 0], '1': [0, 1], '+': [1, 1], '-': [1, -1], 'r': [1, 1j], 'l': [1, -1j]}
    state = np.ones((), dtype=complex)
    for letter in letters:
        state = np.multiply.outer(state, np.array(states[letter]))
    return state / np.linalg.norm(state)


def counts_differ(actual, expected, shots, tolerance):
    """One sample picks the outcomes that seem too frequent, and a second one counts them.

    By Chernoff's bound, a right simulator is called wrong less than once in 100 million runs.
    """
    seen, due = (actual(100000000), expected(200000000))
    event = [outcome for outcome in seen if seen[outcome] > due.get(outcome, 0)]
    seen, due = (actual(300000000), expected(400000000))
    for outcome in sorted({*seen, *due}, key=lambda outcome: -abs(seen.get(outcome, 0) - due.get(outcome, 0)))[:8]:
        print(f'outcome {outcome}: {due.get(outcome, 0):.4f} expected, {seen.get(outcome, 0):.4f} seen')
    high, low = (min(1, sum((side.get(outcome, 0) for outcome in event))) for side in (seen, due))
    middle = (high + low) / 2

    def surprise(share, chance):
        return shots * sum((p * np.log(p / q) for p, q in ((share, chance), (1 - share, 1 - chance)) if p > 0))
    if high - low <= tolerance:
        return False
    return min(surprise(high, middle + tolerance / 2), surprise(low, middle - tolerance / 2)) > 20


def wires_of(circuit):
    return sorted((qubit for qubit in circuit.all_qubits() if qubit.dimension == 2), key=repr)


main()
