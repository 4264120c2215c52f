// Two CZ gates, each dressed with Pauli gates that leave it unchanged.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[3];

h q;
x q[0];
cz q[0], q[1];
x q[0];
z q[1];
y q[1];
x q[2];
cz q[2], q[1];
x q[1];
y q[2];
