#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# invalid-output: control before measurement: key 'c'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq


def main():
    qubits = q = cirq.LineQubit.range(3)
    circuit = cirq.Circuit(
        cirq.measure(q[0], key='c'),
        cirq.X(q[2]).with_classical_controls('c'),
        cirq.X(q[0]).with_classical_controls('c'),
        cirq.CNOT(q[1], q[0]),
    )

    compiled = circuit.copy()
    compiled = cirq.merge_operations_to_circuit_op(compiled, lambda first, second: True)

    problems = [problem for problem in early_controls(compiled.all_operations()) + changed_records(circuit, compiled) if problem.startswith('control before measurement')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)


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


def leaves(ops):
    """The operations in order, with subcircuits opened."""
    for op in ops:
        if isinstance(op.untagged, cirq.CircuitOperation):
            yield from leaves(rounds_of(op.untagged)[0])
        else:
            yield op


def changed_records(before, after):
    """Keys that are no longer measured as often as they were."""
    old, new = ([key for op in leaves(circuit.all_operations()) for key in cirq.measurement_key_names(op)] for circuit in (before, after))
    return [f'number of records: key {key!r} had {old.count(key)} and has {new.count(key)}' for key in sorted(set(old)) if old.count(key) != new.count(key)]


main()
