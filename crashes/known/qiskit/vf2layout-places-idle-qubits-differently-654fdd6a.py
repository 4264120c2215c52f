# Qiskit 2.6.3: VF2Layout gives invalid output for [cx], with repeated=True (another result for the same seed)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if not sys.argv[1:]:  # the fault shows in some processes only, as when it goes by the order of a set
    for _ in range(20):
        run = subprocess.run([sys.executable, __file__, "--once"], capture_output=True, text=True)
        if run.returncode:
            break
    print(run.stderr, run.stdout, sep="", end="")
    sys.exit(run.returncode)

from qiskit import QuantumCircuit
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, TrivialLayout, VF2Layout

def shown(value):
    """A formula goes by its symbols, as the order of its terms means nothing; nor does an object's address."""
    return sorted(map(str, getattr(value, 'parameters', ()))) or re.sub('0x\\w+', '', str(value))

def outline(circuit):
    """What two equal results share: each wire's operations in order, the phase and the layout."""
    wires = {wire: [] for wire in [None, *circuit.qubits, *circuit.clbits]}
    index = {wire: place for place, wire in enumerate(wires)}
    for item in circuit.data:
        blocks = getattr(item.operation, 'blocks', None)
        params = [outline(block) for block in blocks] if blocks else list(map(shown, item.params))
        name = re.sub('circuit-\\d+', 'circuit', item.name)
        operands = [*item.qubits, *item.clbits]
        for wire in operands or [None]:
            wires[wire].append((name, params, [index[operand] for operand in operands]))
    layouts = [circuit.layout.initial_layout, circuit.layout.final_layout] if circuit.layout else []
    return (list(wires.values()), shown(circuit.global_phase), [one and one.get_physical_bits() for one in layouts])

circuit = QuantumCircuit(3)
circuit.cx(0, 1)

given = outline(circuit)
results = []
for _ in range(4):
    edges = [(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([TrivialLayout(coupling_map), VF2Layout(coupling_map, seed=32), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout()]).run(circuit)
    results.append(outline(compiled))

problems = [problem for problem in ['another result for the same seed'] * (results.count(results[0]) < 4) if problem.startswith('another result for the same seed')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
