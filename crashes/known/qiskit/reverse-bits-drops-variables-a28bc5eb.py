# Qiskit 2.6.3: QuantumCircuit.reverse_bits gives invalid output for an empty circuit, with a classical variable (undeclared classical value)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import ClassicalRegister, Clbit, ControlFlowOp, Store, SwitchCaseOp
from qiskit.circuit.classical import expr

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

qr = QuantumRegister(1, 'anc')
circuit = QuantumCircuit(qr)
var = circuit.add_var('var', False)

compiled = circuit.reverse_bits().reverse_bits()

problems = [problem for problem in malformed(compiled) if problem.startswith('undeclared classical value')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
