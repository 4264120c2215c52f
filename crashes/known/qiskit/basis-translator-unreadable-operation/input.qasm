OPENQASM 2.0;
include "qelib1.inc";
qreg q[3];
cx q[2], q[0];
