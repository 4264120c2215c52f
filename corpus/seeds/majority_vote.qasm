// Corrects a qubit on the majority of three noisy readings.
OPENQASM 3.0;
include "stdgates.inc";

qubit[4] q;
bit[3] c;

h q[3];
cx q[3], q[0];
cx q[3], q[1];
cx q[3], q[2];
rx(0.7) q[1];
c[0] = measure q[0];
c[1] = measure q[1];
c[2] = measure q[2];
if ((c[0] && c[1]) || (c[2] && (c[0] || c[1]))) { x q[3]; }
