OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bool var1;
var1 = false;
