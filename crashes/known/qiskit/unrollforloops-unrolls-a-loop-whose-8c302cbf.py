# Qiskit 2.6.3: UnrollForLoops gives invalid output for [for loop {switch {continue}}] (a jump is outside any loop)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Clbit, ControlFlowOp, Store, SwitchCaseOp
from qiskit.circuit.classical import expr
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import UnrollForLoops

def malformed(circuit, in_loop=False):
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
        elif item.name in ('break_loop', 'continue_loop') and (not in_loop):
            found.append(f'a jump is outside any loop: {item.name}')
        elif isinstance(op, ControlFlowOp):
            if op.name == 'for_loop' and op.params[1] is not None and (not hasattr(op.params[1], 'name')):
                found.append(f"a loop's variable is no symbol: {op.params[1]}")
            value = op.target if isinstance(op, SwitchCaseOp) else getattr(op, 'condition', None)
            values = [] if value is None else [expr.lift(value[0] if isinstance(value, tuple) else value)]
            for block in op.blocks:
                if (block.num_qubits, block.num_clbits) != (len(item.qubits), len(item.clbits)):
                    found.append(f'a block does not fit its operands: {op.name}')
                values += block.iter_captured_vars()
                found += malformed(block, in_loop or item.name in ('for_loop', 'while_loop'))
        for variable in (variable for value in values for variable in expr.iter_vars(value)):
            held = variable.var
            bits = [held] if isinstance(held, Clbit) else held if isinstance(held, ClassicalRegister) else None
            if not (circuit.has_var(variable) if bits is None else set(bits) <= set(circuit.clbits)):
                found.append(f'undeclared classical value: in {item.name}')
    return found

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'cr1')
circuit = QuantumCircuit(qr, cr)
with circuit.for_loop(range(1)):
    with circuit.switch(cr[0]) as case:
        with case(0):
            circuit.continue_loop()

compiled = PassManager([UnrollForLoops()]).run(circuit)

problems = [problem for problem in malformed(compiled) if problem.startswith('a jump is outside any loop')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
