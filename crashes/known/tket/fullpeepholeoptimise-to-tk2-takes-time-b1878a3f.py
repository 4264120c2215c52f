# TKET 2.18.5: FullPeepholeOptimise does poorly on a circuit of ry, rz and p (time explodes with the number of symbols)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import math
import time
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit, OpType, fresh_symbol
from pytket.passes import FullPeepholeOptimise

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

circuit = Circuit()
q = circuit.add_q_register('q', 4)
circuit.Ry(0.5124789167559031, q[3])
circuit.Rz(0.5, q[3])
circuit.U1(-0.2406155636719095, q[3])
circuit.Rz(-1.6618959157655713, q[3])
circuit.U1(0.2406155636719095, q[3])

unit = circuit


def grown(size):
    circuit = Circuit(unit.n_qubits)
    for command in unit.get_commands() * size:
        symbols = [fresh_symbol() for _ in command.op.params]
        circuit.add_gate(command.op.type, symbols, [unit.qubits.index(qubit) for qubit in command.qubits])
    return circuit


def compiling(circuit):
    compiled = circuit.copy()
    FullPeepholeOptimise(target_2qb_gate=OpType.TK2).apply(compiled)


timing = time_doubling(grown, compiling, largest=32)

size, seconds, factor = timing
print(f"{seconds:.2f} s at size {size}" + f", {factor:.0f} times that at half the size" * bool(factor))
sys.exit(1 if factor > 8 else 0)  # cubic growth gives 8
