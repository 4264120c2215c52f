OPENQASM 3.0;
include "stdgates.inc";
input float[64] beta;
qubit[1] q;
negctrl @ gphase(pi / 2) q[0];
