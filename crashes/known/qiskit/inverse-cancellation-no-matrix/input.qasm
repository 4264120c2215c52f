OPENQASM 3.0;
include "stdgates.inc";
input float[64] phi;
qubit[1] q;
x q[0];
inv @ u2(0.0, phi) q[0];
