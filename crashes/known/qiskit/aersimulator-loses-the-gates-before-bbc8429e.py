# Qiskit 2.6.3: AerSimulator.statevector gives wrong results for [x; for loop {break}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit
from qiskit_aer import AerSimulator

circuit = QuantumCircuit(1)
circuit.x(0)
with circuit.for_loop(range(1)):
    circuit.break_loop()

def outcomes(circuit):
    whole = circuit.copy()
    whole.add_register(read := ClassicalRegister(1, 'read'))
    whole.measure([0], read)
    counts = AerSimulator(method='statevector').run(whole, shots=20, seed_simulator=0).result().data()['counts']
    return {''.join(str(int(key, 16) >> whole.find_bit(bit).index & 1) for bit in read) for key in counts}

expected, actual = ['1'], sorted(outcomes(circuit))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
