# TKET 2.18.5: FullMappingPass raises RuntimeError on [measure; if {cx}], with a bit that is written and read, a qubit that is used after its measurement and placer=NoiseAwarePlacement, after Circuit.q…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.architecture import Architecture
from pytket.circuit import Circuit, Node
from pytket.mapping import LexiLabellingMethod, LexiRouteRoutingMethod
from pytket.passes import FullMappingPass
from pytket.placement import NoiseAwarePlacement
from pytket.predicates import CompilationUnit

circuit = Circuit()
q = circuit.add_q_register('q', 3)
c = circuit.add_c_register('c', 1)
circuit.Measure(q[1], c[0])
circuit.CX(q[0], q[1], condition_bits=[c[0]], condition_value=1)

try:
    architecture = Architecture([(0, 1), (1, 2)])
    compiled = circuit.copy()
    compiled.qubit_discard_all()
    unit2 = CompilationUnit(compiled)
    FullMappingPass(architecture, NoiseAwarePlacement(architecture, node_errors={Node(node): 0.01 * (node * 3 % 5) for node in range(3)}, maximum_matches=100), [LexiLabellingMethod(), LexiRouteRoutingMethod(10)]).apply(unit2)
    compiled = unit2.circuit
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'unknown edge missing' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
