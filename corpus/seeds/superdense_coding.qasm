// Sends the two bits 11 with one half of a Bell pair.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];
creg c[2];

h q[1];
cx q[1], q[0];
barrier q;
x q[1];
z q[1];
barrier q;
cx q[1], q[0];
h q[1];
measure q -> c;
