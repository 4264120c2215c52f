// An entangler written in the basis rz, sx, x and cx, with an idle qubit.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[3];

rz(pi/2) q[2];
sx q[2];
rz(pi/2) q[2];
cx q[2], q[0];
sx q[0];
rz(-5*pi/4) q[0];
sx q[0];
rz(3*pi) q[0];
x q[2];
cx q[2], q[0];
rz(-pi/2) q[2];
