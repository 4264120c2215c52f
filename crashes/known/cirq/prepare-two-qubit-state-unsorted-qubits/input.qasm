OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
qreg qr[1];
h q[0];
rx(pi / 4) qr[0];
cz qr[0], q[0];
