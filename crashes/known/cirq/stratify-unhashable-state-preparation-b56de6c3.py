# Cirq 1.7.0: stratified_circuit raises TypeError on [initialize] (unhashable type: 'StatePreparationChannel')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(
    cirq.StatePreparationChannel(np.array([0.3159414400794146-0.02653102149889031j, 0.2582380337527746+0.24700499951700075j, -0.12597002773237667-0.2873179014538567j, -0.38098583075727244+0.11532002321801926j, -0.18659475595956995+0.2283802289109739j, 0.4118016189872499-0.18653302259952306j, -0.2834202557305466+0.10180314597775066j, 0.09940970067313519+0.35069408291755977j])).on(q[2], q[1], q[0]),
)

try:
    compiled = circuit.copy()
    compiled = cirq.stratified_circuit(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'unhashable type:' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
