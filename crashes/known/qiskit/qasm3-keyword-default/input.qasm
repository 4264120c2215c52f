OPENQASM 3.0;
include "stdgates.inc";
input float[64] default_1;
qubit[1] q;
gphase(default_1);
