OPENQASM 3.0;
include "stdgates.inc";
qubit[2] q;
uint[1] var1;
var1 = 0;
cx q[1], q[0];
