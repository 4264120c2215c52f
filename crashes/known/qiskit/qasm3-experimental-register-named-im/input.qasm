OPENQASM 2.0;
include "qelib1.inc";
qreg im_1[1];
