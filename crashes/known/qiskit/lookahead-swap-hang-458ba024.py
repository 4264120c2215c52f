# Qiskit 2.6.3: LookaheadSwap does not finish on [cx; tdg; h; cx 7 times], with search_depth=2 and search_width=2, after TrivialLayout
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

from qiskit import QuantumCircuit
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, LookaheadSwap, TrivialLayout

def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial = layout.initial_index_layout()
            final = initial if layout.final_layout is None else layout.final_index_layout()
            starts = [initial[index] for index in starts if index < len(initial)]
            ends = [final[index] for index in ends if index < len(final)]
    qubits, count = (compiled.qubits, compiled.num_qubits)
    return ([qubits[index] for index in starts if index < count], [qubits[index] for index in ends if index < count])

signal.setitimer(signal.ITIMER_PROF, 30)

circuit = QuantumCircuit(5)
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
