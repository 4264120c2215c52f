OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
U(0.0, 0.0, 0.0) q[0];
