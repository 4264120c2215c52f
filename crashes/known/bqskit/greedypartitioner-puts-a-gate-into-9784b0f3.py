# BQSKit 1.2.1: GreedyPartitioner changes the meaning of [cx 3 times]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import asyncio
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from bqskit import Circuit
from bqskit.compiler import PassData, Workflow
from bqskit.ir.gates import CNOTGate
from bqskit.passes import GreedyPartitioner

def run_passes(circuit, *passes):
    """As `Compiler().compile` does, for passes that hand no tasks to the runtime."""
    np.random.seed(0)
    compiled, data = (circuit.copy(), PassData(circuit))
    asyncio.run(Workflow(passes).run(compiled, data))
    return (compiled, data)

circuit = Circuit(4)
circuit.append_gate(CNOTGate(), [0, 3])
circuit.append_gate(CNOTGate(), [0, 1])
circuit.append_gate(CNOTGate(), [2, 1])

compiled, data = run_passes(circuit, GreedyPartitioner())

expected, actual = circuit.get_unitary().numpy, compiled.get_unitary().numpy
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
