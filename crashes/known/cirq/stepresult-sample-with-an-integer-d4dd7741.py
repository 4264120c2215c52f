# Cirq 1.7.0: Simulator StepResult.sample gives a wrong value for c=(steps=[gate(g=H), gate(at=[1], g=MatrixGate(seed=1))]), k=2
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import itertools
from collections import Counter
from collections.abc import Mapping
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def main():
    *_, last = cirq.Simulator(**dict(seed=0)).simulate_moment_steps(cirq.Circuit([cirq.H.on(cirq.q(0)), cirq.MatrixGate(some_unitary(2, 1), qid_shape=(2,) * 1, name=None).on(cirq.q(1))]), qubit_order=cirq.LineQid.range(2, dimension=2), initial_state=0)
    counts = row_counts(last.sample([cirq.q(0), cirq.q(1)], 200, seed=0))
    actual = counts
    expected = if_plausible(counts, digit_chances(mean_state(histories(appended([], sum([[([0], '', '', [(pauli_matrix('X') + pauli_matrix('Z')) / 2 ** 0.5])], [([1], '', '', [some_unitary(2, 1)])]], [])), 2, 2, 0)), [0, 1], 2, 2), 200)

    print("expected:", expected, "actual:", actual, sep="\n")
    sys.exit(0 if agree(actual, expected, 2e-05) else 1)

def row_counts(rows):
    return dict(Counter(map(tuple, np.asarray(rows, int).tolist())))

def if_plausible(counts, chances, shots):
    """The counts themselves, unless Chernoff's bound gives one of them a chance below 1e-12; then the mean counts."""
    for outcome in {*counts, *chances}:
        seen, due = (counts.get(outcome, 0) / shots, np.clip(chances.get(outcome, 0), 1e-14, 1 - 1e-14))
        divergence = sum((one * np.log(one / other) for one, other in ((seen, due), (1 - seen, 1 - due)) if one > 0))
        if shots * divergence > np.log(1000000000000.0) or sum(counts.values()) != shots:
            return {outcome: shots * chance for outcome, chance in chances.items()}
    return counts

def digit_chances(density, wires, width, levels=2):
    table = np.einsum(np.diag(density).real.reshape([levels] * width), range(width), wires)
    return dict(np.ndenumerate(table))

def mean_state(branches):
    return sum((density for _, density in branches))

def agree(actual, expected, tolerance, phase=True):
    if isinstance(expected, Mapping):
        if not isinstance(actual, Mapping) or set(actual) != set(expected):
            return False
        actual, expected = ([actual[key] for key in expected], list(expected.values()))
    if isinstance(expected, (list, tuple)):
        is_as_long = isinstance(actual, (list, tuple, np.ndarray)) and len(actual) == len(expected)
        return is_as_long and all((agree(one, expected[at], tolerance, phase) for at, one in enumerate(actual)))
    if np.asarray(expected).dtype.kind not in 'fc' or np.asarray(actual).dtype.kind not in 'biufc':
        return np.array_equal(actual, expected)
    if np.shape(actual) != np.shape(expected):
        return False
    turn = 1 if phase else np.exp(1j * np.angle(np.vdot(actual, expected)))
    return np.allclose(turn * np.asarray(actual), expected, 0, tolerance * np.max(np.abs(expected), initial=1))

def placed_on(matrix, wires, width, levels=2):
    order = np.argsort([*wires, *(wire for wire in range(width) if wire not in wires)])
    whole = np.kron(matrix, np.eye(levels ** (width - len(wires)))).reshape([levels] * 2 * width)
    return whole.transpose([*order, *order + width]).reshape(levels ** width, -1)

def measured(op, density, width, levels):
    wires, _, _, (mask, confusion) = op
    for index, digits in enumerate(itertools.product(range(levels), repeat=len(wires))):
        projector = placed_on(np.diag(np.eye(levels ** len(wires))[index]), wires, width, levels)
        for first, chance in enumerate((np.eye(levels) if confusion is None else confusion)[digits[0]]):
            shown = [digit ^ (flip and digit < 2) for digit, flip in zip([first, *digits[1:]], mask)]
            yield (tuple(shown), chance * projector @ density @ projector)

def dagger(matrix):
    return np.conj(matrix).T

def after_channel(kraus, density):
    return sum((one @ density @ dagger(one) for one in kraus))

def histories(moments, width, levels=2, start=0, jumps=False):
    """Pairs of records and a density matrix whose trace is their chance. With `jumps`, channels branch too."""
    branches = [({}, np.diag(np.eye(levels ** width, dtype=complex)[start]))]
    for op in itertools.chain(*moments):
        earlier, branches = (branches, [])
        kraus = [] if op[1] else [placed_on(one, op[0], width, levels) for one in op[3]]
        for records, density in earlier:
            if op[1]:
                for digits, part in measured(op, density, width, levels):
                    branches.append(({**records, op[1]: (*records.get(op[1], ()), digits)}, part))
            elif op[2] and (not any(records[op[2]][-1])):
                branches.append((records, density))
            elif jumps:
                branches += [(records, one @ density @ dagger(one)) for one in kraus]
            else:
                branches.append((records, after_channel(kraus, density)))
        branches = [branch for branch in branches if np.trace(branch[1]).real > 1e-14]
    return branches

def clashes(op, moment):
    return any((set(op[0]) & set(other[0]) or (op[1] and op[1] in other[1:3]) or (op[2] and op[2] == other[1]) for other in moment))

def appended(moments, ops, strategy='EARLIEST'):
    result = [list(moment) for moment in moments]
    for op in ops:
        free = max((index + 1 for index, moment in enumerate(result) if clashes(op, moment)), default=0)
        index = free if strategy == 'EARLIEST' else len(result) if 'NEW' in strategy else max(free, len(result) - 1)
        result += [[]] * (index == len(result))
        result[index] = [*result[index], op]
    return result

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

def pauli_matrix(letters):
    single = {'I': [[1, 0], [0, 1]], 'X': [[0, 1], [1, 0]], 'Y': [[0, -1j], [1j, 0]], 'Z': [[1, 0], [0, -1]]}
    return functools.reduce(np.kron, [single[letter] for letter in letters], np.eye(1, dtype=complex))

main()
