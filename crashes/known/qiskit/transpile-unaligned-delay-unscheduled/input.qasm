OPENQASM 2.0;
include "qelib1.inc";
qreg qr[1];
