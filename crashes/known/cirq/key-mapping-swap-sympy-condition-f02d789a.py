# Cirq 1.7.0: with_measurement_key_mapping raises ValueError on [measure twice; if {x}], with a qubit that is used after its measurement, a classical expression as a condition and rotate=True, after me…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c_0'),
    cirq.measure(q[1], key='c_1'),
    cirq.X(q[1]).with_classical_controls(sympy.Ne(sympy.Symbol('c_0') + 2 * sympy.Symbol('c_1'), 0)),
)

try:
    compiled = circuit.copy()
    compiled = cirq.merge_operations_to_circuit_op(compiled, lambda first, second: True)
    keys = sorted({key.name for key in cirq.measurement_keys_touched(compiled)})
    others = keys[1:] + keys[:1]
    compiled = cirq.with_measurement_key_mapping(compiled, dict(zip(keys, others)))
    compiled = cirq.with_measurement_key_mapping(compiled, dict(zip(others, keys)))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Collision in measurement key map composition. Original map:' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
