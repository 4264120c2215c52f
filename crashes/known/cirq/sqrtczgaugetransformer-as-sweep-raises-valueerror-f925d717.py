# Cirq 1.7.0: SqrtCZGaugeTransformer raises ValueError on [cp], with sweep_points=3 (Can't symbolize non-CZPowGate as CZ**symbol)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.ControlledGate(cirq.Z ** 0.5).on(q[0], q[1]))

try:
    compiled = circuit.copy()
    before = compiled
    compiled, sweep = cirq.transformers.SqrtCZGaugeTransformer.as_sweep(compiled, N=3, prng=np.random.default_rng(0))
    compiled = cirq.resolve_parameters(compiled, [{}, *sweep][-1])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and "Can't symbolize non-CZPowGate as CZ**symbol." in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
