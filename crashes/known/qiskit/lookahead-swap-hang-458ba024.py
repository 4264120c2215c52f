#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# hang: no result after 30 CPU seconds

import signal
import subprocess
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # a parent watches, since native code cannot be interrupted
    try:
        status = subprocess.run([sys.executable, __file__, "--child"], timeout=210).returncode
    except subprocess.TimeoutExpired:
        status = -signal.SIGPROF
    print("no result after 30 CPU seconds" if status == -signal.SIGPROF else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGPROF else 0 if status == 0 else 2)

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, LookaheadSwap, TrivialLayout


def main():
    signal.setitimer(signal.ITIMER_PROF, 30)

    qr = QuantumRegister(5, 'q')
    circuit = QuantumCircuit(qr)
    circuit.cx(1, 4)
    circuit.tdg(4)
    circuit.h(4)
    circuit.cx(4, 3)
    circuit.cx(2, 3)
    circuit.cx(4, 3)
    circuit.cx(4, 2)
    circuit.cx(4, 2)
    circuit.cx(1, 4)
    circuit.cx(0, 4)

    edges = [(1, 2), (6, 1), (2, 6), (2, 3), (2, 4), (6, 5), (0, 6), (0, 3)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([
        TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        LookaheadSwap(coupling_map, search_depth=2, search_width=2),
    ]).run(circuit)
    initial, final = placement(compiled, 5, compiled.layout)


def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial, final = (layout.initial_index_layout(), layout.final_index_layout())
            starts, ends = ([initial[index] for index in starts], [final[index] for index in ends])
    qubits = compiled.qubits
    return ([qubits[index] for index in starts], [qubits[index] for index in ends])


main()
