OPENQASM 2.0;
include "qelib1.inc";
qreg qr0[2];
qreg qr1[2];
cx qr0[0], qr1[0];
cx qr0[0], qr1[1];
