OPENQASM 3.0;
include "stdgates.inc";
input float[64] n7;
qubit[1] q;
rz(n7) q[0];
