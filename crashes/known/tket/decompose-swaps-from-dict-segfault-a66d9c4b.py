# TKET 2.18.5: DecomposeSwapsToCXs dies with SIGSEGV on [cx twice], with respect_direction=True and serialised=True, after RoutingPass
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # the fault ends the process, so a parent watches it
    status = subprocess.run([sys.executable, __file__, "--child"]).returncode
    print('the process died with SIGSEGV' if status == -signal.SIGSEGV else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGSEGV else 0 if status == 0 else 2)

from pytket.architecture import Architecture
from pytket.circuit import Circuit
from pytket.passes import BasePass, DecomposeSwapsToCXs, RoutingPass
from pytket.predicates import CompilationUnit

circuit = Circuit()
q = circuit.add_q_register('q', 3)
circuit.CX(q[1], q[0])
circuit.CX(q[2], q[1])

architecture = Architecture([(0, 1), (1, 2)])
compiled = circuit.copy()
unit1 = CompilationUnit(compiled)
RoutingPass(architecture).apply(unit1)
compiled = unit1.circuit
BasePass.from_dict(DecomposeSwapsToCXs(architecture, respect_direction=True).to_dict()).apply(unit1)
compiled = unit1.circuit
