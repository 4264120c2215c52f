# TKET 2.18.5: Circuit.transpose gives invalid output for [clifford] (the matrix is not the transpose)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.tableau import UnitaryTableau, UnitaryTableauBox

def not_transposed(transposed, original):
    error = abs(transposed.get_unitary() - original.get_unitary().T).max()
    return [f'the matrix is not the transpose: entries differ by {error:.3g}'] if error > 1e-06 else []

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(UnitaryTableauBox(UnitaryTableau(Circuit(2).CX(1, 0).H(0))), [q[1], q[0]])

compiled = circuit.copy()
original = compiled
transposed = original.transpose()
compiled = transposed.transpose()

problems = [problem for problem in not_transposed(transposed, original) if problem.startswith('the matrix is not the transpose')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
