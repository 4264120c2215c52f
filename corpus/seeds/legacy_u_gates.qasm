// The older u1, u2 and u3 spellings, with the built-in U and CX.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];

u2(0, pi) q[0];
u3(pi/3, -pi/2, pi/2) q[1];
cu1(pi/8) q[0], q[1];
u1(7*pi/8) q[0];
CX q[1], q[0];
U(pi, 0, pi) q[1];
cu3(pi/2, pi/4, -3*pi/4) q[1], q[0];
id q[0];
