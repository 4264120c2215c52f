OPENQASM 3.0;
include "stdgates.inc";
input float[64] phi;
qubit[1] q;
inv @ u2(0.0, phi) q[0];
