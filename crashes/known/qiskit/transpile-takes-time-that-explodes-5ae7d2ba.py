# Qiskit 2.6.3: transpile does poorly on [u3] (time explodes with the number of symbols)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import math
import time
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import ParameterVector
from qiskit.circuit.library import U3Gate
from qiskit.transpiler import CouplingMap

def time_doubling(grown, call, largest):
    """The first size at which the call is slow, its CPU seconds, and the factor by which they grew from half the size.

    The factor leaves out the call's fixed cost, and is 0 if the call stays fast or plainly scales well.
    """

    def seconds(size, tries=1):
        best = math.inf
        for _ in range(tries):
            given, _, start = (grown(size), time.thread_time(), time.process_time())
            call(given)
            time.thread_time()
            best = min(best, time.process_time() - start)
        return max(best, 1e-05)
    size, step = (1, 1)
    spent = fixed = seconds(1, tries=2)
    while spent < max(0.25, min(20 * fixed, 0.5)):
        if size == largest:
            return (size, spent, 0.0)
        before, earlier, size = (size, spent, min(size + step, largest))
        spent = seconds(size)
        rise = math.log(spent / earlier)
        if spent > max(0.02, 4 * fixed) and rise < 1.5 * math.log(size / before):
            return (size, spent, 0.0)
        step = max(1, int(min(0.8 * size + 0.5, (size - before) / max(rise, 0.01))))
    spent = min(spent, seconds(size))
    return (size, spent, (spent - fixed) / max(seconds((size + 1) // 2, tries=2) - fixed, fixed / 2))

circuit = QuantumCircuit(2)
circuit.append(U3Gate(pi / 3, -pi / 2, pi / 2), [1])

unit = circuit


def grown(size):
    circuit = unit.copy_empty_like()
    for place, item in enumerate(list(unit.data) * size):
        symbols = ParameterVector(f"a{place}", len(item.params))
        circuit.append(item.operation.base_class(*symbols), item.qubits)
    return circuit


def compiling(circuit):
    basis = ['rx', 'rz', 'cz']
    edges = [(3, 0), (0, 1), (1, 2), (0, 3), (1, 0), (2, 1)]
    coupling_map = CouplingMap(edges)
    compiled = transpile(circuit, optimization_level=0, basis_gates=basis, coupling_map=coupling_map, seed_transpiler=0)


timing = time_doubling(grown, compiling, largest=32)

size, seconds, factor = timing
print(f"{seconds:.2f} s at size {size}" + f", {factor:.0f} times that at half the size" * bool(factor))
sys.exit(1 if factor > 8 else 0)  # cubic growth gives 8
