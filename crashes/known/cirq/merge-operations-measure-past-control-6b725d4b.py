# Cirq 1.7.0: merge_operations_to_circuit_op gives invalid output for [measure; if {x twice}; cx], with a qubit that is used after its measurement (control before measurement)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

def rounds_of(op):
    """A subcircuit's operations, and the condition that ends their repetition, if any; as Cirq's simulator has them."""
    if op.repeat_until is None:
        return (list(op.mapped_circuit().all_operations()), None)
    return (list(op._mapped_single_loop().all_operations()), getattr(op, '_mapped_repeat_until', op.repeat_until))

def early_controls(ops, measured=None):
    """Controls that read a key before it is measured."""
    measured, problems = (set() if measured is None else measured, [])
    for op in ops:
        if isinstance(op.untagged, cirq.CircuitOperation):
            body, until = rounds_of(op.untagged)
            problems += early_controls(body, measured)
            needed = set(until.keys if until else ())
        else:
            needed = set(cirq.control_keys(op))
        problems += [f'control before measurement: key {str(key)!r}' for key in sorted(needed - measured)]
        if not isinstance(op.untagged, cirq.CircuitOperation):
            measured |= cirq.measurement_key_objs(op)
    return problems

q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c'),
    cirq.X(q[2]).with_classical_controls('c'),
    cirq.X(q[0]).with_classical_controls('c'),
    cirq.CNOT(q[1], q[0]),
)

compiled = cirq.merge_operations_to_circuit_op(circuit.copy(), lambda first, second: True)

problems = [problem for problem in early_controls(compiled.all_operations()) if problem.startswith('control before measurement')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
