OPENQASM 3.0;
include "stdgates.inc";
qubit[3] q;
inv @ pow(-0.5) @ ccx q[2], q[1], q[0];
x q[0];
