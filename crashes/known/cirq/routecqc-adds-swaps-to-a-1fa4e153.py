# Cirq 1.7.0: RouteCQC does poorly on [cx 4 times] (far more two-qubit gates than a placement that needs no swap)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import networkx

q = cirq.LineQubit.range(7)
circuit = cirq.Circuit(
    cirq.CNOT(q[4], q[3]),
    cirq.CNOT(q[1], q[6]),
    cirq.CNOT(q[2], q[5]),
    cirq.CNOT(q[5], q[0]),
)

compiled = circuit.copy()
edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (6, 7), (7, 8), (8, 9), (9, 10)]
graph = networkx.Graph([(cirq.q(a), cirq.q(b)) for a, b in edges])
compiled, placement, swaps = cirq.RouteCQC(graph).route_circuit(compiled)
actual = sum(len(op.qubits) == 2 for op in compiled.all_operations())
# With its qubits on the nodes [0, 3, 2, 5, 6, 1, 4], the circuit needs no swap.
compiled = circuit
achievable = sum(len(op.qubits) == 2 for op in compiled.all_operations())

print(f"two-qubit gates: {actual:.3g}, where {achievable:.3g} would do")
sys.exit(1 if actual >= 1.5 * achievable + 2 else 0)
