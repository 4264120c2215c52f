OPENQASM 3.0;
include "stdgates.inc";
qubit[3] q;
bit[1] flag;
uint[1] var;
var = 0;
flag[0] = measure q[0];
x q[2];
