OPENQASM 3.0;
include "stdgates.inc";
input float[64] phi;
qubit[1] q;
rz((phi * phi) - (phi * phi)) q[0];
