# TKET 2.18.5: FullMappingPass raises RuntimeError on [cx], after AutoRebase (Uid node[0] not found in final map)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.architecture import Architecture
from pytket.circuit import Circuit, OpType
from pytket.mapping import LexiLabellingMethod, LexiRouteRoutingMethod
from pytket.passes import AutoRebase, FullMappingPass
from pytket.placement import GraphPlacement, Placement
from pytket.predicates import CompilationUnit

circuit = Circuit()
q = circuit.add_q_register('q', 3)
circuit.CX(q[1], q[2])

try:
    architecture = Architecture([(2, 0), (0, 1)])
    compiled = circuit.copy()
    unit1 = CompilationUnit(compiled)
    FullMappingPass(architecture, Placement(architecture), [LexiLabellingMethod(), LexiRouteRoutingMethod(10)]).apply(unit1)
    compiled = unit1.circuit
    AutoRebase({OpType.CX, OpType.TK1}, allow_swaps=True).apply(unit1)
    compiled = unit1.circuit
    FullMappingPass(architecture, GraphPlacement(architecture), [LexiLabellingMethod(), LexiRouteRoutingMethod(10)]).apply(unit1)
    compiled = unit1.circuit
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'not found in final map.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
