# PennyLane 0.45.1: list_decomps raises TypeError on [subcircuit {pauli_evolution twice}] ('<' not supported between instances of 'PauliWord' and 'PauliWord')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import contextlib
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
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

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.prod(qml.CommutingEvolution(qml.Hamiltonian([-1.0], [qml.X(1) @ qml.Z(0)]), 0.0), qml.CommutingEvolution(qml.Hamiltonian([2.0, -1.0, 2.0, 1.0], [qml.I(1) @ qml.I(0), qml.I(1) @ qml.I(0), qml.X(1) @ qml.Z(0), qml.X(1) @ qml.Z(0)]), 0.0))
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    compiled = rewritten(compiled, lambda op: by_rule(op, 0))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'not supported between instances of' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DeviceError', 'NotImplementedError', 'OperatorPropertyUndefined', 'QuantumFunctionError', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
