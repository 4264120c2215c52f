#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# invalid-output: its definition now raises: USup

import copy
import io
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit import ClassicalRegister, Clbit, ControlFlowOp, Store, SwitchCaseOp
from qiskit.circuit.classical import expr
from qiskit.circuit.library import UniformSuperpositionGate


def main():
    qr = QuantumRegister(4, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(UniformSuperpositionGate(4, 4), [3, 2, 1, 0])

    file = io.BytesIO()
    qpy.dump(circuit, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
    initial, final = placement(compiled, 4)

    problems = [problem for problem in malformed(compiled) + lost_definitions(compiled, circuit) if problem.startswith('its definition now raises')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)


def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial, final = (layout.initial_index_layout(), layout.final_index_layout())
            starts, ends = ([initial[index] for index in starts], [final[index] for index in ends])
    qubits = compiled.qubits
    return ([qubits[index] for index in starts], [qubits[index] for index in ends])


def malformed(circuit):
    """Control flow and stores that do not fit the circuit. It raises where Qiskit cannot hand out an operation."""
    found = []
    for item in circuit.data[:]:
        if item.is_standard_gate():
            continue
        op, values = (item.operation, [])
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


def undefinable(circuit):
    """The names of the operations that raise an error when they are asked for their definition."""
    names = set()
    for item, _ in leaves(circuit):
        try:
            if not item.is_standard_gate():
                getattr(copy.copy(item.operation), 'definition', None)
        except Exception:
            names.add(item.name)
    return names


def lost_definitions(compiled, circuit):
    broken = undefinable(compiled)
    return [f'its definition now raises: {name}' for name in sorted(broken and broken - undefinable(circuit))]


main()
