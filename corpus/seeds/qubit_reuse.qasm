// Samples a four-qubit cluster state on two qubits, by measuring and resetting them in turn.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];
creg c[4];

h q;
cz q[0], q[1];
h q[0];
measure q[0] -> c[0];
reset q[0];
h q[0];
cz q[1], q[0];
measure q[1] -> c[1];
reset q[1];
h q[1];
cz q[0], q[1];
h q[0];
measure q[0] -> c[2];
measure q[1] -> c[3];
