# BQSKit 1.2.1: ExtractMeasurements reorders [measure; x], with a qubit that is used after its measurement
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import asyncio
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.compiler import PassData, Workflow
from bqskit.ir.gates import MeasurementPlaceholder, XGate
from bqskit.passes import ExtractMeasurements, RestoreMeasurements

def run_passes(circuit, *passes):
    """As `Compiler().compile` does, for passes that hand no tasks to the runtime."""
    np.random.seed(0)
    compiled, data = (circuit.copy(), PassData(circuit))
    asyncio.run(Workflow(passes).run(compiled, data))
    return (compiled, data)

circuit = Circuit(1)
circuit.append_gate(MeasurementPlaceholder([('c', 1)], {0: ('c', 0)}), [0])
circuit.append_gate(XGate(), [0])

compiled, data = run_passes(circuit, ExtractMeasurements(), RestoreMeasurements())

expected, actual = [f'{op.gate} {list(op.location)}' for op in circuit], [f'{op.gate} {list(op.location)}' for op in compiled]
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(1 if actual == ['XGate [0]', 'measurement [0]'] else 0)
