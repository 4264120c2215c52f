OPENQASM 2.0;
include "qelib1.inc";
qreg qr0[1];
z qr0[0];
