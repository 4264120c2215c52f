// A Toffoli gate from square roots of X, and then whole powers of a custom gate.
OPENQASM 3.0;
include "stdgates.inc";

gate kick a, b { t a; cx a, b; sx b; }

qubit[3] q;

ctrl @ pow(0.5) @ x q[1], q[2];
cx q[0], q[1];
ctrl @ inv @ pow(0.5) @ x q[1], q[2];
cx q[0], q[1];
ctrl @ sx q[0], q[2];
pow(3) @ kick q[2], q[0];
pow(-2) @ kick q[2], q[0];
