// A Toffoli gate in Clifford+T, as a phase polynomial between two Hadamards.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[3];

h q[2];
t q;
cx q[0], q[1];
tdg q[1];
cx q[1], q[2];
t q[2];
cx q[0], q[2];
tdg q[2];
cx q[1], q[2];
tdg q[2];
cx q[0], q[2];
cx q[0], q[1];
h q[2];
