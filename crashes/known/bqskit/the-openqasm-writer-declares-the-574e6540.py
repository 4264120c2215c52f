# BQSKit 1.2.1: Circuit.to gives invalid output for [measure twice] ('c' is already declared)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from bqskit import Circuit
from bqskit.ir.gates import MeasurementPlaceholder
from bqskit.ir.lang.qasm2 import OPENQASM2Language

circuit = Circuit(1)
circuit.append_gate(MeasurementPlaceholder([('c', 2)], {0: ('c', 1)}), [0])
circuit.append_gate(MeasurementPlaceholder([('c', 2)], {0: ('c', 0)}), [0])

compiled = circuit.to('qasm')
print(qasm_text := compiled)

try:
    compiled = OPENQASM2Language().decode(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception as error:  # the SDK rejects its own export, or no importer is installed
    print(repr(error))
    faulty = 'creg c[2];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
