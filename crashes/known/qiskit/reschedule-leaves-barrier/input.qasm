OPENQASM 3.0;
include "stdgates.inc";
qubit[2] q;
delay[1dt] q[0];
x q[0];
barrier q[0], q[1];
