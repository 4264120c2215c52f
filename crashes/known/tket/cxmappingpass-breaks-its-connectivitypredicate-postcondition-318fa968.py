# TKET 2.18.5: CXMappingPass gives invalid output for [measure; if {barrier}], with a bit that is written and read, a qubit that is used after its measurement, delay_measures=False and verified=True (C…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.architecture import Architecture
from pytket.circuit import Circuit, OpType
from pytket.passes import CXMappingPass
from pytket.placement import GraphPlacement
from pytket.predicates import CompilationUnit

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

def outside_basis(circuit, basis):
    """Phases, measurements, resets, barriers and classical operations are allowed in every basis."""
    allowed = {*basis, OpType.Measure, OpType.Reset, OpType.Barrier}
    return [f'gate outside the basis: {op}' for op, on in operations(circuit) if on and op.type not in allowed]

def unmet(circuit, compiler_pass):
    """The postconditions that the pass itself declares; early releases do not show them."""
    problems = []
    for promise in compiler_pass.get_postconditions() if hasattr(compiler_pass, 'get_postconditions') else []:
        if hasattr(promise, 'gate_set'):
            problems += outside_basis(circuit, promise.gate_set)
        elif not promise.verify(circuit):
            problems.append(f'{type(promise).__name__} does not hold: the pass declares it')
    return problems

circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 1)
circuit.Measure(q[1], c[0])
circuit.add_conditional_barrier([q[0], q[1]], condition_bits=[c[0]], value=1)

architecture = Architecture([(0, 1)])
compiled = circuit.copy()
tested = CXMappingPass(architecture, GraphPlacement(architecture), delay_measures=False)
unit1 = CompilationUnit(compiled)
tested.apply(unit1)
compiled = unit1.circuit

problems = [problem for problem in unmet(compiled, tested) if problem.startswith('ConnectivityPredicate does not hold')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
