OPENQASM 2.0;
include "qelib1.inc";
qreg qr2[1];
s qr2[0];
z qr2[0];
