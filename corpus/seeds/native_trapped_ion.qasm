// A three-qubit cat state from the Molmer-Sorensen gates of an ion trap.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[3];

rxx(pi/2) q[0], q[1];
rxx(pi/2) q[1], q[2];
rxx(pi/2) q[2], q[0];
rx(pi/2) q;
rz(-pi/2) q[1];
