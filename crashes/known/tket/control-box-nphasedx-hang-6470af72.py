# TKET 2.18.5: DecomposeBoxes does not finish on [nphasedx], after QControlBox
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # a parent watches, since native code cannot be interrupted
    try:
        status = subprocess.run([sys.executable, __file__, "--child"], timeout=210).returncode
    except subprocess.TimeoutExpired:
        status = -signal.SIGPROF
    print("no result after 30 CPU seconds" if status == -signal.SIGPROF else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGPROF else 0 if status == 0 else 2)

from pytket.circuit import CircBox, Circuit, OpType, QControlBox
from pytket.passes import DecomposeBoxes

def blank_like(circuit):
    """An empty circuit on the same qubits and bits."""
    blank = Circuit()
    for qubit in circuit.qubits:
        blank.add_qubit(qubit)
    for bit in circuit.bits:
        blank.add_bit(bit)
    return blank

def flattened(circuit):
    """A copy on the default registers."""
    copy = circuit.copy()
    copy.flatten_registers()
    return copy

signal.setitimer(signal.ITIMER_PROF, 30)

circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.add_gate(OpType.NPhasedX, [0, 0], [q[0]])

compiled = circuit.copy()
box = QControlBox(CircBox(flattened(compiled)), 1, [True])
controlled = blank_like(compiled)
controls = controlled.add_q_register('controls1', 1).to_list()
controlled.X(controls[0])
controlled.add_gate(box, controls + compiled.qubits)
controlled.X(controls[-1])
controlled.add_gate(box, controls + compiled.qubits)
controlled.X(controls[-1])
controlled.X(controls[0])
compiled = controlled
DecomposeBoxes().apply(compiled)
