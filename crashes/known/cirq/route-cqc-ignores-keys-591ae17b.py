# Cirq 1.7.0: RouteCQC reorders [cx; measure twice], with a bit that is written twice
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import networkx

qubits = q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(cirq.CNOT(q[0], q[1]), cirq.measure(q[1], key='c'), cirq.measure(q[2], key='c'))
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = circuit.copy()
edges = [(0, 1), (1, 2)]
graph = networkx.Graph([(cirq.q(a), cirq.q(b)) for a, b in edges])
compiled, placement, swaps = cirq.RouteCQC(graph).route_circuit(compiled)
initial = [placement.get(qubit, cirq.NamedQubit(f'idle {qubit!r}')) for qubit in qubits]

def outcomes(circuit, start):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(cirq.X(start[0]), *circuit), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits) for shot in range(20)}

expected, actual = sorted(outcomes(circuit, qubits)), sorted(outcomes(compiled, initial))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
