# Qiskit 2.6.3: CollectCliffords reorders [measure; store], with a bit that is written twice and do_commutative_analysis=True
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit.classical import expr, types
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(2, 'c')
circuit = QuantumCircuit(qr, cr)
circuit.measure(0, 1)
circuit.store(cr, expr.lift(0, types.Uint(2)))

compiled = PassManager([CollectCliffords(do_commutative_analysis=True)]).run(circuit)

expected, actual = [item.name for item in circuit.data], [item.name for item in compiled.data]
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(1 if actual == ['store', 'measure'] else 0)
