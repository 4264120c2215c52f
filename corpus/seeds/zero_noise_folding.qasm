// Gate folding for error mitigation: each G becomes G, its inverse and G again.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];

sx q[0];
sxdg q[0];
sx q[0];
crz(3*pi/2) q[0], q[1];
barrier q[0];
crz(-3*pi/2) q[0], q[1];
crz(3*pi/2) q[0], q[1];
ch q[1], q[0];
ch q[1], q[0];
ch q[1], q[0];
