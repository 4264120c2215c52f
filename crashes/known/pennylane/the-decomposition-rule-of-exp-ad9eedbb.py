# PennyLane 0.45.1: list_decomps changes the meaning of [rz], after generator
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import contextlib
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

def is_measurement(op):
    return op.name == 'MidMeasureMP'

def rewritten(circuit, rule):
    """Each gate gives way to the operations that the rule returns for it."""
    ops = []
    for op in circuit.operations:
        is_gate = not (is_measurement(op) or isinstance(op, (qml.ops.Conditional, qml.Barrier)))
        ops += rule(op) if is_gate else [op]
    return circuit.copy(operations=ops)

@contextlib.contextmanager
def decomposition_graph():
    qml.decomposition.enable_graph()
    try:
        yield
    finally:
        qml.decomposition.disable_graph()

def by_rule(op, number):
    """By one of the rules that graph-based decomposition has for the operator."""
    name = op.name if isinstance(op, (qml.ops.Adjoint, qml.ops.Controlled)) else type(op).__name__
    rules = qml.list_decomps(f'Pow({op.base.name})' if isinstance(op, qml.ops.Pow) else name)
    rules = [rule for rule in rules if rule.is_applicable(**op.resource_params)]
    if not rules:
        return [op]
    graph = qml.decomposition
    arguments = graph.reconstruct.get_decomp_kwargs(op) if hasattr(graph, 'reconstruct') else op.hyperparameters
    with decomposition_graph(), qml.queuing.AnnotatedQueue() as queue:
        rules[number % len(rules)](*op.parameters, wires=op.wires, **arguments)
    return queue.queue

def is_small(op, widest):
    return op.has_matrix and 0 < len(op.wires) <= widest

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.RZ(pi, 0)
    qml.probs(wires=qubits)

compiled = rewritten(circuit, lambda op: [qml.exp(op.generator(), 1j * op.data[0])] if is_small(op, 4) and op.has_generator and op.num_params == 1 and np.isreal(op.data[0]) else [op])
compiled = rewritten(compiled, lambda op: by_rule(op, 0))

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
