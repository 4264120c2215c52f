# BQSKit 1.2.1: GreedyPartitioner raises ValueError on [x] (Region goes off circuit; circuit only has 1 cycles, but region's maximum cycle …)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import asyncio
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.compiler import PassData, Workflow
from bqskit.ir.gates import XGate
from bqskit.passes import GreedyPartitioner

def run_passes(circuit, *passes):
    """As `Compiler().compile` does, for passes that hand no tasks to the runtime."""
    np.random.seed(0)
    compiled, data = (circuit.copy(), PassData(circuit))
    asyncio.run(Workflow(passes).run(compiled, data))
    return (compiled, data)

circuit = Circuit(1)
circuit.append_gate(XGate(), [0])

try:
    compiled, data = run_passes(circuit, GreedyPartitioner())
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Region goes off circuit; circuit only has' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['LangException'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
