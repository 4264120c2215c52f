# Cirq 1.7.0: stratified_circuit gives invalid output for a circuit of x, measure, if {x; x} and if {x}, with a bit that is written twice (control before measurement)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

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
    cirq.X(q[1]),
    cirq.measure(q[0], key='c_0'),
    cirq.measure(q[1], key='c_1'),
    cirq.measure(q[2], key='c_2'),
    cirq.X(q[1]).with_classical_controls('c_1'),
    cirq.X(q[2]).with_classical_controls(sympy.Eq(sympy.Symbol('c_1'), 0)),
    cirq.X(q[2]).with_classical_controls('c_0'),
    cirq.measure(q[0], key='c_0'),
)

compiled = cirq.stratified_circuit(circuit.copy())

problems = [problem for problem in early_controls(compiled.all_operations()) if problem.startswith('control before measurement')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
