OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
pow(-1.5) @ x q[0];
