# Cirq 1.7.0: cirq.sample raises ValueError on d=3, c=(steps=[channel(g=ResetChannel)]) (Matrix width (3) is not a power of 2 and qid_shape is not specified)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import traceback
from collections import Counter
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def main():
    try:
        counts = record_counts(cirq.sample_sweep(cirq.Circuit([cirq.ResetChannel(3).on(cirq.LineQid(0, 3))], cirq.measure(cirq.LineQid(0, 3), key='a' * 1, invert_mask=tuple([False]))), [{}], repetitions=24, seed=0)[0].records)
        actual = counts
        expected = if_plausible(counts, record_chances(histories(appended([], sum([[([0], '', '', preparing(np.eye(3)[0]))]], []) + [([0], 'a' * 1, '', ([False], None))]), 2, 3)), 24)
    except Exception as error:
        traceback.print_exc()
        if type(error).__name__ == 'ValueError' and 'is not a power of' in str(error):
            sys.exit(1)
        sys.exit(2)
    print("no error")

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

def preparing(state):
    return [np.outer(state, row) for row in np.eye(len(state))]

main()
