OPENQASM 3.0;
include "stdgates.inc";
input float[64] phi;
qubit[3] q;
cx q[2], q[1];
crz(phi) q[1], q[0];
