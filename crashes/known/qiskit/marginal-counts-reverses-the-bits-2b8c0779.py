# Qiskit 2.6.3: marginal_counts of a Result gives a wrong value for n=2, x=[1], k=2
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from collections import Counter
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit.result import Result, marginal_counts

def tally(keys):
    return dict(Counter(keys))

expected = [{'01': 1}, ['01']]
result = marginal_counts(Result.from_dict(dict(backend_name='', backend_version='', qobj_id='', job_id='', success=True, results=[dict(shots=1, success=True, data=dict(counts=tally(map(hex, [1])), memory=list(map(hex, [1]))), header=dict(memory_slots=2, creg_sizes=[['c', 2]]))])), sorted([0, 1]), inplace=False)
actual = [result.get_counts(), result.get_memory()]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if actual == expected else 1)
