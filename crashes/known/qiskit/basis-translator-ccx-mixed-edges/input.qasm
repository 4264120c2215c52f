OPENQASM 2.0;
include "qelib1.inc";
qreg q[5];
ccx q[2], q[4], q[0];
