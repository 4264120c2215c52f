#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# invalid-output: an operation cannot be read: cx raises NotImplementedError('Custom operations from Rust cannot be …

import itertools
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import qiskit.circuit
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import ClassicalRegister, Clbit, ControlFlowOp, SessionEquivalenceLibrary, Store, SwitchCaseOp
from qiskit.circuit.classical import expr
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout


def main():
    qr = QuantumRegister(3, 'q')
    circuit = QuantumCircuit(qr)
    circuit.cx(2, 0)

    basis = ['rz', 'h', 'ecr', 'cx']
    edges = [(0, 1), (1, 2)]
    coupling_map = CouplingMap(edges)
    target = make_target(3, basis, edges, one_gate_per_edge=True)
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
    ]).run(circuit)
    initial, final = placement(compiled, 3, compiled.layout)

    problems = [problem for problem in malformed(compiled) or uncoupled(compiled, edges) + outside_basis(compiled, basis) if problem.startswith('an operation cannot be read')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)


STANDARD_GATES = get_standard_gate_name_mapping()


def make_target(num_qubits, basis, edges=None, one_gate_per_edge=False, fixed_angles=None, errors=(), durations=(), **timing):
    """Error rates and durations (in dt) are dealt out in turn, and so are the two-qubit gates if each edge has one."""
    target = Target(num_qubits=num_qubits, dt=1e-09, **timing)
    gates = {name: STANDARD_GATES[name] for name in [*basis, 'measure', 'reset', 'delay'] if name in STANDARD_GATES}
    entanglers = [name for name, gate in gates.items() if gate.num_qubits == 2]
    error, duration = (itertools.cycle(errors or [None]), itertools.cycle([time * 1e-09 for time in durations] or [None]))
    pairs = sorted({tuple(sorted(edge)) for edge in edges or ()})
    for name, gate in gates.items():
        if fixed_angles and name in fixed_angles:
            gate = gate.base_class(fixed_angles[name])
        if edges is None and (not errors) and (not durations):
            target.add_instruction(gate)
            continue
        sites = list(edges if edges and name in entanglers else itertools.permutations(range(num_qubits), gate.num_qubits))
        if one_gate_per_edge and edges and (name in entanglers):
            sites = [site for site in sites if entanglers[pairs.index(tuple(sorted(site))) % len(entanglers)] == name]
        if name == 'delay':
            target.add_instruction(gate, dict.fromkeys(sites))
        elif sites:
            target.add_instruction(gate, {site: InstructionProperties(next(duration), next(error)) for site in sites})
    for name in basis:
        if name not in gates:
            target.add_instruction(getattr(qiskit.circuit, name.title().replace('_', '') + 'Op'), name=name)
    return target


def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial = layout.initial_index_layout()
            final = initial if layout.final_layout is None else layout.final_index_layout()
            starts = [initial[index] for index in starts if index < len(initial)]
            ends = [final[index] for index in ends if index < len(final)]
    qubits, count = (compiled.qubits, compiled.num_qubits)
    return ([qubits[index] for index in starts if index < count], [qubits[index] for index in ends if index < count])


def malformed(circuit):
    """Control flow and stores that do not fit the circuit, and operations that Qiskit cannot hand out."""
    found = []
    for item in circuit.data[:]:
        if item.is_standard_gate():
            continue
        try:
            op, values = (item.operation, [])
        except NotImplementedError as error:
            found.append(f'an operation cannot be read: {item.name} raises {error!r}')
            continue
        if isinstance(op, Store):
            values = [op.lvalue, op.rvalue]
        elif isinstance(op, ControlFlowOp):
            value = op.target if isinstance(op, SwitchCaseOp) else getattr(op, 'condition', None)
            values = [] if value is None else [expr.lift(value[0] if isinstance(value, tuple) else value)]
            for block in op.blocks:
                if (block.num_qubits, block.num_clbits) != (len(item.qubits), len(item.clbits)):
                    found.append(f'a block does not fit its operands: {op.name}')
                values += block.iter_captured_vars()
                found += malformed(block)
        for variable in (variable for value in values for variable in expr.iter_vars(value)):
            held = variable.var
            bits = [held] if isinstance(held, Clbit) else held if isinstance(held, ClassicalRegister) else None
            if not (circuit.has_var(variable) if bits is None else set(bits) <= set(circuit.clbits)):
                found.append(f'undeclared classical value: in {item.name}')
    return found


def leaves(circuit, places=None):
    """Each instruction with the indices of its qubits in the whole circuit, looking inside control flow."""
    index = dict(zip(circuit.qubits, range(circuit.num_qubits) if places is None else places))
    for item in circuit.data[:]:
        qubits = tuple([index[qubit] for qubit in item.qubits])
        if item.is_control_flow() and isinstance(item.operation, ControlFlowOp):
            for block in item.operation.blocks:
                yield from leaves(block, qubits)
        else:
            yield (item, qubits)


ALWAYS_ALLOWED = ('barrier', 'store', 'measure', 'reset', 'delay', 'break_loop', 'continue_loop')


def uncoupled(circuit, edges, directed=False):
    found, allowed = ([], set(edges))
    for item, qubits in leaves(circuit):
        if len(qubits) > 1 and qubits not in allowed and (item.name not in ALWAYS_ALLOWED):
            if qubits[::-1] not in allowed:
                found.append(f'not coupled: {item.name} on {qubits}')
            elif directed:
                found.append(f'wrong direction: {item.name} on {qubits}')
    return found


WITH_BLOCKS = frozenset({'if_else', 'switch_case', 'for_loop', 'while_loop', 'box'})


def names_in(circuit):
    names = set(circuit.count_ops())
    if names.isdisjoint(WITH_BLOCKS):
        return names
    return {item.name for item, _ in leaves(circuit)}


def outside_basis(circuit, basis):
    return [f'outside the basis: {name}' for name in sorted(names_in(circuit).difference(basis, ALWAYS_ALLOWED))]


main()
