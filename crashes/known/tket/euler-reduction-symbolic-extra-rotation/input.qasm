OPENQASM 3.0;
include "stdgates.inc";
input float[64] theta0;
qubit[2] q;
cx q[1], q[0];
rx(theta0) q[0];
