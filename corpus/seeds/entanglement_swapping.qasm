// Entangles two qubits that never meet. The corrections compare a whole register.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[4];
creg c[2];

h q[0];
cx q[0], q[1];
h q[3];
cx q[3], q[2];
cx q[1], q[2];
h q[1];
measure q[1] -> c[0];
measure q[2] -> c[1];
if (c == 1) z q[3];
if (c == 2) x q[3];
if (c == 3) y q[3];
