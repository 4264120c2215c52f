# Qiskit 2.6.3: AerSimulator.statevector gives wrong results for [if {x}], with a classical expression as a condition
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit.classical import expr, types
from qiskit_aer import AerSimulator

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(2, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.if_test(expr.cast(cr, types.Bool())):
    circuit.x(0)

def outcomes(circuit):
    whole = circuit.copy()
    whole.add_register(read := ClassicalRegister(1, 'read'))
    whole.measure([0], read)
    counts = AerSimulator(method='statevector').run(whole, shots=20, seed_simulator=0).result().data()['counts']
    return {''.join(str(int(key, 16) >> whole.find_bit(bit).index & 1) for bit in [*circuit.clbits[:2], *read]) for key in counts}

expected, actual = ['000'], sorted(outcomes(circuit))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
