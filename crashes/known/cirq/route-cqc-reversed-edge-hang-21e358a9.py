# Cirq 1.7.0: RouteCQC does not finish on [cx], with lookahead_radius=1
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # a parent watches, since native code cannot be interrupted
    try:
        status = subprocess.run([sys.executable, __file__, "--child"], timeout=210).returncode
    except subprocess.TimeoutExpired:
        status = -signal.SIGPROF
    print("no result after 30 CPU seconds" if status == -signal.SIGPROF else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGPROF else 0 if status == 0 else 2)

import cirq
import networkx

signal.setitimer(signal.ITIMER_PROF, 30)

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.CNOT(q[0], q[1]))

compiled = circuit.copy()
edges = [(0, 1), (3, 0), (2, 1), (1, 3), (2, 3)]
graph = networkx.DiGraph([(cirq.q(a), cirq.q(b)) for a, b in edges])
mapper = cirq.HardCodedInitialMapper(dict(zip(qubits + cirq.NamedQubit.range(2, prefix='spare '), map(cirq.q, [0, 3, 2, 1]))))
compiled, placement, swaps = cirq.RouteCQC(graph).route_circuit(compiled, lookahead_radius=1, initial_mapper=mapper)
initial = [placement.get(qubit, cirq.NamedQubit(f'idle {qubit!r}')) for qubit in qubits]
final = [swaps.get(qubit, qubit) for qubit in initial]
