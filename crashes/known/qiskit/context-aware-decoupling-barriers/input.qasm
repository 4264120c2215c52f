OPENQASM 2.0;
include "qelib1.inc";
qreg q[3];
x q[2];
barrier q[1], q[0];
barrier q[2], q[0];
x q[2];
