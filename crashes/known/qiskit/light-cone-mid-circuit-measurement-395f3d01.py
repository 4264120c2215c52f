# Qiskit 2.6.3: LightCone drops measure and x from [measure; x], with a qubit that is used after its measurement
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.providers.basic_provider import BasicSimulator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import LightCone

circuit = QuantumCircuit(1, 1)
circuit.measure(0, 0)
circuit.x(0)

compiled = PassManager([LightCone()]).run(circuit)

def outcomes(circuit):
    whole = circuit.copy_empty_like()
    whole.x(0)
    whole.data = [*whole.data, *circuit.data]
    counts = BasicSimulator().run(whole, shots=20, seed_simulator=0).result().data()['counts']
    return {''.join(str(int(key, 16) >> whole.find_bit(bit).index & 1) for bit in circuit.clbits[:1]) for key in counts}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
