# Cirq 1.7.0: Sweep gives a wrong value for a=Zip(a=ZipLongest(a=Points(x=[…, …])), b=Points(x=[…, …]))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from collections.abc import Mapping
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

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

expected = [len([x | y for x, y in zip((lambda a, b: [a[:i + 1][-1] | b[:i + 1][-1] for i in range(max(len(a), len(b)))])([{'s' + str(4): x} for x in [1.0, 1.0]], [{'s' + str(5): x} for x in [1.0]]), [{'s' + str(3): x} for x in [1.0, 1.0]])]), [x | y for x, y in zip((lambda a, b: [a[:i + 1][-1] | b[:i + 1][-1] for i in range(max(len(a), len(b)))])([{'s' + str(4): x} for x in [1.0, 1.0]], [{'s' + str(5): x} for x in [1.0]]), [{'s' + str(3): x} for x in [1.0, 1.0]])], [x | y for x, y in zip((lambda a, b: [a[:i + 1][-1] | b[:i + 1][-1] for i in range(max(len(a), len(b)))])([{'s' + str(4): x} for x in [1.0, 1.0]], [{'s' + str(5): x} for x in [1.0]]), [{'s' + str(3): x} for x in [1.0, 1.0]])][-1]]
sweep = cirq.ZipLongest(cirq.Points('s' + str(4), [1.0, 1.0]), cirq.Points('s' + str(5), [1.0])) + cirq.Points('s' + str(3), [1.0, 1.0])
actual = [len(sweep), [dict(point.param_dict) for point in sweep], dict(sweep[-1].param_dict)]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if agree(actual, expected, 1e-09) else 1)
