#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# invalid-output: NoWireSwapsPredicate does not hold: the pass declares it

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from pytket.architecture import Architecture
from pytket.circuit import Circuit, OpType
from pytket.mapping import LexiLabellingMethod, LexiRouteRoutingMethod
from pytket.passes import CustomRoutingPass
from pytket.predicates import CompilationUnit


def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    qubits = q.to_list()
    bits = []

    architecture = Architecture([(0, 1)])
    compiled = circuit.copy()
    cycle = compiled.qubits[:2]
    compiled.SWAP(cycle[0], cycle[1])
    moved1 = {qubit: qubit for qubit in compiled.qubits} | dict(zip(cycle, cycle[-1:] + cycle[:-1]))
    compiled.replace_SWAPs()
    tested = CustomRoutingPass(architecture, [LexiLabellingMethod(), LexiRouteRoutingMethod(10)])
    unit2 = CompilationUnit(compiled)
    tested.apply(unit2)
    compiled = unit2.circuit
    initial = followed(qubits, unit2.initial_map)
    final = followed(qubits, moved1, unit2.final_map)
    final_bits = followed(bits, unit2.initial_map)

    problems = [problem for problem in malformed(compiled) or uncoupled(compiled, architecture) or unmet(compiled, tested) if problem.startswith('NoWireSwapsPredicate does not hold')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)


def followed(units, *maps):
    """Where qubits or bits are after each renaming in turn. One that was removed as idle gets a name of its own."""
    for renaming in maps:
        units = [renaming.get(unit, type(unit)('removed', index)) if unit is not None else None for index, unit in enumerate(units)]
    return list(units)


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


def uncoupled(circuit, architecture, directed=False):
    edges = {(str(first), str(second)) for first, second in architecture.coupling}
    problems = []
    for op, on in operations(circuit, boxes=True):
        pairs = [] if op.type == OpType.Barrier else list(zip(map(str, on), map(str, on[1:])))
        if any((pair not in edges and pair[::-1] not in edges for pair in pairs)):
            problems.append(f'gate on uncoupled qubits: {op} on {on}')
        elif directed and op.type == OpType.CX and (pairs[0] not in edges):
            problems.append(f"gate against the coupling's direction: {op} on {on}")
    return problems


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


main()
