OPENQASM 2.0;
include "qelib1.inc";
qreg q[2];
x q[0];
barrier q[0], q[1];
