# TKET 2.18.5: PauliSimp raises RuntimeError on [measure], after Circuit.replace_SWAPs (PauliGraph does not support mid-circuit measurements - cannot add gate after me…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import PauliSimp

circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 1)
circuit.Measure(q[0], c[0])

try:
    compiled = circuit.copy()
    cycle = compiled.qubits[:2]
    compiled.SWAP(cycle[0], cycle[1])
    moved1 = {qubit: qubit for qubit in compiled.qubits} | dict(zip(cycle, cycle[-1:] + cycle[:-1]))
    compiled.replace_SWAPs()
    PauliSimp().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'PauliGraph does not support mid-circuit measurements - cannot add gate' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
