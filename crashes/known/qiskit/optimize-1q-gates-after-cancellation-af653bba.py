#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# invalid-output: a gate without a name

import sys
import traceback
from math import pi

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import ClassicalRegister, Clbit, ControlFlowOp, Store, SwitchCaseOp
from qiskit.circuit.classical import expr
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import Optimize1qGates


def main():
    qr = QuantumRegister(1, 'q')
    circuit = QuantumCircuit(qr)
    circuit.u(pi, 0.0, 0.0, 0)
    circuit.u(pi, 0.0, 0.0, 0)
    circuit.u(pi, 0.0, 0.0, 0)

    compiled = PassManager([Optimize1qGates()]).run(circuit)
    initial, final = placement(compiled, 1)

    problems = [problem for problem in malformed(compiled) + ['a gate without a name'] * ('' in compiled.count_ops()) if problem.startswith('a gate without a name')]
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


main()
