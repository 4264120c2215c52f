OPENQASM 3.0;
include "stdgates.inc";
qubit[1] anc;
bool var;
var = false;
