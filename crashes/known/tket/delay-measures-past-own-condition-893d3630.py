# TKET 2.18.5: DelayMeasures gives invalid output for [measure; if {z}], with a bit that is written and read and a qubit that is used after its measurement (commands are missing)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import DelayMeasures

def malformed(circuit):
    try:
        count = len(circuit.get_commands())
    except (RuntimeError, IndexError, ValueError) as error:
        return [f'the commands cannot be listed: {error}']
    return [f'commands are missing: {count} of {circuit.n_gates} are listed'] if count != circuit.n_gates else []

circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.Measure(q[0], c[0])
circuit.Z(q[0], condition_bits=[c[0]], condition_value=1)

compiled = circuit.copy()
DelayMeasures().apply(compiled)

problems = [problem for problem in malformed(compiled) if problem.startswith('commands are missing')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
