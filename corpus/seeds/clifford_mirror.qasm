// A mirror benchmark: Clifford layers, a Pauli layer, and the same layers undone.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[3];
creg c[3];

h q[0];
s q[1];
sx q[2];
cy q[0], q[2];
cx q[2], q[1];
y q[0];
z q[2];
cx q[2], q[1];
cy q[0], q[2];
sxdg q[2];
sdg q[1];
h q[0];
measure q -> c;
