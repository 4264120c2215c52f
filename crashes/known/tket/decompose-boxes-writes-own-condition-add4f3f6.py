# TKET 2.18.5: DecomposeBoxes dies with SIGABRT on [if {if {measure; x}}], with a bit that is written and read and a qubit that is used after its measurement (!"slice is empty")
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # the fault ends the process, so a parent watches it
    status = subprocess.run([sys.executable, __file__, "--child"]).returncode
    print('the process died with SIGABRT' if status == -signal.SIGABRT else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGABRT else 0 if status == 0 else 2)

from pytket.circuit import Bit, CircBox, Circuit, OpType, Qubit
from pytket.passes import DecomposeBoxes

def malformed(circuit):
    try:
        count = len(circuit.get_commands())
    except (RuntimeError, IndexError, ValueError) as error:
        return [f'the commands cannot be listed: {error}']
    return [f'commands are missing: {count} of {circuit.n_gates} are listed'] if count != circuit.n_gates else []

def operations(circuit, boxes=False):
    """Each operation without its conditions, with its qubits. With `boxes`, a subcircuit gives its members."""
    for command in circuit.get_commands():
        op = command.op
        while op.type == OpType.Conditional:
            op = op.op
        if boxes and op.type == OpType.CircBox:
            outer = dict(zip(op.get_circuit().qubits, command.qubits))
            yield from ((inner, [outer[q] for q in on]) for inner, on in operations(op.get_circuit(), boxes))
        else:
            yield (op, command.qubits)

def boxes_left(circuit):
    return [f'box left over: {op}' for op, on in operations(circuit) if on and hasattr(op, 'get_circuit')]

inner1 = Circuit(1, 2)
inner1.add_c_copybits([Bit(0)], [Bit(1)])
inner1.Measure(Qubit(0), Bit(0), condition_bits=[Bit(1)], condition_value=1)
inner1.X(Qubit(0), condition_bits=[Bit(1)], condition_value=1)
circuit = Circuit()
anc = circuit.add_q_register('anc', 1)
c = circuit.add_c_register('c', 1)
circuit.add_bit(Bit('scratch_bits', 0))
circuit.add_gate(CircBox(inner1), [anc[0], c[0], Bit('scratch_bits', 0)], condition_bits=[c[0]], condition_value=1)

compiled = circuit.copy()
DecomposeBoxes().apply(compiled)
malformed(compiled) or boxes_left(compiled)
