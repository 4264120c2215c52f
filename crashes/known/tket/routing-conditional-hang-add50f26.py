# TKET 2.18.5: RoutingPass does not finish on [cx; phased_iswap; unitary; if {cx}], after DecomposeBoxes and RebaseTket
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

import numpy as np
from pytket.architecture import Architecture
from pytket.circuit import Circuit, Unitary2qBox
from pytket.passes import DecomposeBoxes, RebaseTket, RoutingPass
from pytket.predicates import CompilationUnit

def followed(units, *maps):
    """Where qubits or bits are after each renaming in turn. One that was removed as idle gets a name of its own."""
    for renaming in maps:
        units = [renaming.get(unit, type(unit)('removed', index)) if unit is not None else None for index, unit in enumerate(units)]
    return list(units)

signal.setitimer(signal.ITIMER_PROF, 30)

circuit = Circuit()
q = circuit.add_q_register('q', 4)
c1 = circuit.add_c_register('c1', 1)
circuit.CX(q[2], q[3])
circuit.PhasedISWAP(1.5, 1.501819123113791, q[1], q[3])
circuit.add_gate(Unitary2qBox(np.array([[1.0, 0.0, 0.0, 0.0], [0.0, 2.220446049250313e-16-1j, 0.0, 0.0], [0.0, 0.0, 0.0, 2.220446049250313e-16-1j], [0.0, 0.0, 1.0, 0.0]])), [q[1], q[0]])
circuit.CX(q[1], q[3], condition_bits=[c1[0]], condition_value=0)
qubits = q.to_list()
bits = c1.to_list()

architecture = Architecture([(0, 1), (2, 1), (3, 2)])
compiled = circuit.copy()
DecomposeBoxes().apply(compiled)
RebaseTket().apply(compiled)
unit3 = CompilationUnit(compiled)
RoutingPass(architecture).apply(unit3)
compiled = unit3.circuit
initial = followed(qubits, unit3.initial_map)
final = followed(qubits, unit3.final_map)
final_bits = followed(bits, unit3.initial_map)
