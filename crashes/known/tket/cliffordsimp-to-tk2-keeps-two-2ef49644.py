# TKET 2.18.5: CliffordSimp does poorly on [cx twice], after SynthesiseTK (far more two-qubit gates than with CX as the target gate)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit, OpType
from pytket.passes import CliffordSimp, SynthesiseTK, SynthesiseTket

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.CX(q[1], q[0])
circuit.CX(q[1], q[0])

compiled = circuit.copy()
SynthesiseTK().apply(compiled)
CliffordSimp(target_2qb_gate=OpType.TK2).apply(compiled)
actual = compiled.n_2qb_gates() + 4 * compiled.n_gates_of_type(OpType.BRIDGE)
compiled = circuit.copy()
SynthesiseTket().apply(compiled)
CliffordSimp().apply(compiled)
achievable = compiled.n_2qb_gates() + 4 * compiled.n_gates_of_type(OpType.BRIDGE)

print(f"two-qubit gates: {actual:.3g}, where {achievable:.3g} would do")
sys.exit(1 if actual >= 1.5 * achievable + 2 else 0)
