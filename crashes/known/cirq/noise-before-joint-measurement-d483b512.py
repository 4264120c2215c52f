# Cirq 1.7.0: terminal measurements with noise gives a wrong value for c=(steps=[measure_pair])
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
from collections import Counter
from collections.abc import Mapping
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def main():
    counts = record_counts(cirq.DensityMatrixSimulator(noise=cirq.MatrixGate(some_unitary(2, 0), qid_shape=(2,) * 1, name=None), **dict(seed=0)).run(cirq.Circuit([cirq.measure(cirq.q(0), cirq.q(1), key='a' * 2, invert_mask=tuple([False, False]))]), repetitions=2000).records)
    actual = counts
    expected = if_plausible(counts, record_chances(histories(with_noise_moments(appended([], sum([[([0, 1], 'a' * 2, '', ([False, False], None))]], [])), [some_unitary(2, 0)]), 2, 2)), 2000)

    print("expected:", expected, "actual:", actual, sep="\n")
    sys.exit(0 if agree(actual, expected, 2e-05) else 1)

def record_counts(records):
    keys = sorted(records)
    shots = zip(*([tuple(map(tuple, shot)) for shot in records[key].tolist()] for key in keys))
    return dict(Counter((tuple(zip(keys, shot)) for shot in shots)))

def if_plausible(counts, chances, shots):
    """The counts themselves, unless Chernoff's bound gives one of them a chance below 1e-12; then the mean counts."""
    for outcome in {*counts, *chances}:
        seen, due = (counts.get(outcome, 0) / shots, np.clip(chances.get(outcome, 0), 1e-14, 1 - 1e-14))
        divergence = sum((one * np.log(one / other) for one, other in ((seen, due), (1 - seen, 1 - due)) if one > 0))
        if shots * divergence > np.log(1000000000000.0) or sum(counts.values()) != shots:
            return {outcome: shots * chance for outcome, chance in chances.items()}
    return counts

def record_chances(branches):
    chances = Counter()
    for records, density in branches:
        chances[tuple(sorted(records.items()))] += np.trace(density).real
    return dict(chances)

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

def with_noise_moments(moments, kraus, before=False):
    wires = sorted({wire for moment in moments for op in moment for wire in op[0]})
    noise = [([wire], '', '', kraus) for wire in wires]
    return [each for moment in moments for each in ([noise, moment] if before else [moment, noise])]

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

main()
