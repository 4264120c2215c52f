# TKET 2.18.5: FullMappingPass dies with SIGSEGV on [if {x}], with methods=boxes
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
from pytket.circuit import CircBox, Circuit
from pytket.mapping import BoxDecompositionRoutingMethod, LexiLabellingMethod, LexiRouteRoutingMethod
from pytket.passes import FullMappingPass
from pytket.placement import GraphPlacement
from pytket.predicates import CompilationUnit

inner1 = Circuit(1)
inner1.X(0)
circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.add_gate(CircBox(inner1), [q[0]], condition_bits=[c[0]], condition_value=1)

architecture = Architecture([(1, 0)])
compiled = circuit.copy()
unit1 = CompilationUnit(compiled)
FullMappingPass(architecture, GraphPlacement(architecture), [LexiLabellingMethod(), LexiRouteRoutingMethod(10), BoxDecompositionRoutingMethod()]).apply(unit1)
compiled = unit1.circuit
