OPENQASM 2.0;
include "qelib1.inc";
qreg qr[1];
qreg for_1[1];
qreg qr2[1];
