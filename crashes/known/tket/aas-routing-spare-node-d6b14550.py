# TKET 2.18.5: AASRouting raises RuntimeError on [cx] (Circuit does not contain unit with id: node[4])
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.architecture import Architecture
from pytket.circuit import Circuit
from pytket.passes import AASRouting
from pytket.predicates import CompilationUnit

circuit = Circuit()
q = circuit.add_q_register('q', 4)
circuit.CX(q[0], q[3])

try:
    architecture = Architecture([(3, 4), (4, 0), (0, 1), (1, 2)])
    compiled = circuit.copy()
    unit1 = CompilationUnit(compiled)
    AASRouting(architecture).apply(unit1)
    compiled = unit1.circuit
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Circuit does not contain unit with id' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
