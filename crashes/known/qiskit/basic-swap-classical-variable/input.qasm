OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
uint[1] var1;
var1 = 0;
