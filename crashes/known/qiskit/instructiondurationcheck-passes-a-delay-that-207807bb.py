# Qiskit 2.6.3: InstructionDurationCheck gives invalid output for [delay], with acquire_alignment=8 (wrong analysis)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import InstructionDurations, PassManager
from qiskit.transpiler.passes import InstructionDurationCheck, TimeUnitConversion

def misreported(found, expected):
    return [f'wrong analysis: {found!r} in place of {expected!r}'] * bool(found != expected)

circuit = QuantumCircuit(1)
circuit.delay(20000, 0, unit='ps')

compiled = PassManager([TimeUnitConversion(InstructionDurations(dt=1e-9)), (analysis := InstructionDurationCheck(acquire_alignment=8))]).run(circuit)

problems = [problem for problem in misreported(analysis.property_set['reschedule_required'], any((item.params[0] % grid for item in compiled.data if item.name == 'delay' for grid in (8, 1)))) if problem.startswith('wrong analysis')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
