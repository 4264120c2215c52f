OPENQASM 3.0;
include "stdgates.inc";
qubit[2] q;
delay[160dt] q[1], q[0];
