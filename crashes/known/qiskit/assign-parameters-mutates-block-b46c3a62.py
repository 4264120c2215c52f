# Qiskit 2.6.3: QuantumCircuit.assign_parameters panics on [if {subcircuit {symbolic u}}] (internal error: parameter table is in an inconsistent state)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Clbit, ControlFlowOp, Parameter, Store, SwitchCaseOp
from qiskit.circuit.classical import expr

def main():
    theta = Parameter('theta')
    theta2 = Parameter('phi')
    def subcircuit(angle0, angle1):
        block = QuantumCircuit(1, name='g')
        block.u(0.0, angle1, 0.0, 0)
        return block
    qr = QuantumRegister(1, 'q')
    cr = ClassicalRegister(1, 'c')
    circuit = QuantumCircuit(qr, cr)
    with circuit.if_test((cr, 1)):
        circuit.append(subcircuit(0.0, ((pi / 2) * (theta2 - (0.99 * theta2))) + (2.0 * (theta + theta))).to_gate(), [0])
    bits = list(circuit.clbits)

    sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
    try:
        circuit.assign_parameters([0.25] * circuit.num_parameters)  # only the copy is bound
        compiled = circuit
        initial, final = placement(compiled, 1)
        final_bits = compiled.clbits[: len(bits)]
        malformed(compiled) or stays_symbolic(compiled, {'theta': 0.43708498984760813, 'phi': 0.7006421790581044})
        bind(compiled, {'theta': 0.43708498984760813, 'phi': 0.7006421790581044})
    except BaseException as error:  # a Rust panic is not an Exception
        traceback.print_exc()
        if type(error).__name__ == 'PanicException' and 'internal error: parameter table is in an inconsistent state' in str(error):
            sys.exit(1)
        refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
        sys.exit(0 if refused_cleanly else 2)
    print("no error")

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

WITH_BLOCKS = frozenset({'if_else', 'switch_case', 'for_loop', 'while_loop', 'box'})

def full_copy(circuit):
    """Qiskit's own copy shares the gates inside control flow with the original, so binding one could change both."""
    if WITH_BLOCKS.isdisjoint(circuit.count_ops()):
        return circuit.copy()
    result = circuit.copy_empty_like()
    for item in circuit.copy().data[:]:
        if item.is_control_flow() and isinstance(item.operation, ControlFlowOp):
            blocks = [full_copy(block) for block in item.operation.blocks]
            item = item.replace(operation=item.operation.replace_blocks(blocks))
        result._append(item)
    return result

def bind(circuit, values):
    known = {item: values[item.name] for item in circuit.parameters if item.name in values}
    return full_copy(circuit).assign_parameters(known)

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

def stays_symbolic(circuit, values):
    """A global phase that binding every symbol does not reach."""
    if not getattr(circuit.global_phase, 'parameters', None):
        return []
    phase = bind(circuit, values).global_phase
    return [f'a symbol is left after binding: the global phase is {phase}'] * bool(getattr(phase, 'parameters', None))

main()
