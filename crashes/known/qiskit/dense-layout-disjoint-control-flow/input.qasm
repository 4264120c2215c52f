OPENQASM 2.0;
include "qelib1.inc";
qreg q[3];
creg flag0[1];
x q[0];
x q[2];
x q[1];
