OPENQASM 2.0;
include "qelib1.inc";
qreg q[3];
cx q[1], q[2];
