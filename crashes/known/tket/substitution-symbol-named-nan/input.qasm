OPENQASM 3.0;
include "stdgates.inc";
input float[64] nan;
qubit[1] q;
rz(nan) q[0];
