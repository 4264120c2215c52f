# TKET 2.18.5: RoundAngles gives invalid output for [gpi], with n=0 (not the rounded circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from itertools import product
from math import ceil, floor, remainder
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, Op, OpType
from pytket.passes import RoundAngles

def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 1)
    circuit.GPI(0.5, q[0])

    compiled = circuit.copy()
    previous = compiled.copy()
    RoundAngles(0).apply(compiled)

    problems = [problem for problem in wrongly_rounded(compiled, previous, 0, False) if problem.startswith('not the rounded circuit')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)

def is_rounding(new, old, step, only_zeros):
    """Whether an angle is the nearest multiple of the step. A tie may go either way, and so may a whole turn."""
    moved, size, off_grid = (abs(remainder(float(a), b)) for a, b in ((new - old, 2), (old, 2), (new, step)))
    if only_zeros and moved < 1e-09:
        return True
    return moved < step / 2 + 1e-09 and off_grid < 1e-09 and (not (only_zeros and size > step / 2 + 1e-09))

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

def rounds_to_nothing(op, step, only_zeros):
    """Whether the gate is the identity, up to phase, for some way to round its angles."""
    choices = [[new for new in (floor(old / step) * step, ceil(old / step) * step, old) if is_rounding(new, old, step, only_zeros)] for old in map(float, op.params)]
    if op.type in (OpType.CnRx, OpType.CnRy, OpType.CnRz, OpType.NPhasedX, OpType.PhaseGadget):
        return any((abs(remainder(angle, 2)) < 1e-09 for angle in choices[0]))
    matrices = (Op.create(op.type, list(angles)).get_unitary() for angles in product(*choices))
    return any((np.allclose(matrix, matrix[0, 0] * np.eye(len(matrix))) for matrix in matrices))

def wrongly_rounded(compiled, circuit, digits, only_zeros):
    """Each qubit must see the same operations with their angles rounded, but for gates that are left with no effect."""
    step, problems = (2.0 ** (-digits), [])

    def angles(op):
        return op.params if op.is_gate() else []

    def becomes(old, new):
        pairs = zip(angles(new[0]), angles(old[0]))
        return (old[0].type, old[1]) == (new[0].type, new[1]) and all((is_rounding(*pair, step, only_zeros) for pair in pairs))
    for qubit in circuit.qubits:
        before, after = ([each for each in operations(one) if qubit in each[1]] for one in (circuit, compiled))
        matched = {0}
        for old in before:
            further = {count + 1 for count in matched if count < len(after) and becomes(old, after[count])}
            matched = further | (matched if angles(old[0]) and rounds_to_nothing(old[0], step, only_zeros) else set())
        if len(after) not in matched:
            old_ops, new_ops = ([str(op) for op, _ in side] for side in (before, after))
            problems.append(f'not the rounded circuit: on {qubit}, {old_ops} became {new_ops}')
    return problems

main()
