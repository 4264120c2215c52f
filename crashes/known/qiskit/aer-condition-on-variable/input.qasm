OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
uint[2] var;
var = 0;
if (var != 0) {
}
