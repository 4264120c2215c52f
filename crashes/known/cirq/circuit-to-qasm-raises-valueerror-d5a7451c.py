# Cirq 1.7.0: Circuit.to_qasm raises ValueError on [unitary] (Coefficient is not unitary: np.complex128(-0.7071068011860641-0.707106742867826…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.MatrixGate(np.array([[3.851127916565389e-09+0.6532814791890518j, 1.5952002635488682e-09+0.2705980547593393j, 0.6532814823469185-3.8511444033773046e-09j, 0.27059805345131305-1.5951934079216912e-09j], [-0.6532814856873235-3.851147234446017e-09j, 0.27059804538685345+1.5951865939278775e-09j, 3.851130858656404e-09-0.6532814825294604j, -1.5951933246549643e-09+0.2705980466948885j], [0.2705980571213652-7.50100814794763e-11j, -0.6532814734866293+1.8108325949839355e-10j, -7.500314258557239e-11-0.27059805108928736j, 1.810998573326117e-10+0.6532814880493409j], [7.501020637956657e-11-0.2705980430248365j, 1.8109713728620136e-10-0.6532814913897492j, 0.27059804905690565+7.50170203733802e-11j, 0.6532814768270343+1.8108059496313444e-10j]])).on(q[1], q[0]),
)

try:
    compiled = circuit.copy()
    exported = compiled
    compiled = exported.to_qasm(qubit_order=qubits)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Coefficient is not unitary' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
