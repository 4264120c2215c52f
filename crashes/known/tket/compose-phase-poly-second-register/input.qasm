OPENQASM 2.0;
include "qelib1.inc";
qreg anc[1];
qreg q[2];
x anc[0];
