# Qiskit 2.6.3: QuantumCircuit.remove_final_measurements raises CircuitError on an empty circuit, with a classical variable ('Var(Uint(1), name='var')' is not present in this circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.classical import expr, types

circuit = QuantumCircuit(1)
var = circuit.add_var('var', expr.lift(0, types.Uint(1)))

try:
    compiled = circuit.remove_final_measurements(inplace=False)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and ")' is not present in this circuit" in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
