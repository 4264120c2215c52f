// An interaction between the ends of a line of qubits, as a router leaves it.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[4];
creg c[4];

h q[0];
swap q[0], q[1];
swap q[3], q[2];
cx q[1], q[2];
rz(3*pi/4) q[2];
cx q[2], q[3];
cx q[3], q[2];
cx q[2], q[3];
cz q[1], q[0];
measure q[1] -> c[0];
measure q[0] -> c[1];
measure q[3] -> c[3];
