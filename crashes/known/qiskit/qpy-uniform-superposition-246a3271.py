# Qiskit 2.6.3: qpy.dump gives invalid output for [uniform_superposition] (its definition now raises)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import copy
import io
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qpy
from qiskit.circuit import ControlFlowOp
from qiskit.circuit.library import UniformSuperpositionGate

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

circuit = QuantumCircuit(4)
circuit.append(UniformSuperpositionGate(4, 4), [3, 2, 1, 0])

file = io.BytesIO()
qpy.dump(circuit, file)
compiled = qpy.load(io.BytesIO(file.getvalue()))[0]

problems = [problem for problem in lost_definitions(compiled, circuit) if problem.startswith('its definition now raises')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
