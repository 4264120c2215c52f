OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
u1(4.524) q[0];
ry(-pi / 2) q[0];
u1(pi / 2) q[0];
