// A one-parameter ansatz for the hydrogen molecule, bound after compiling.
OPENQASM 3.0;
include "stdgates.inc";

input float[64] theta;

qubit[2] q;

x q[0];
rx(pi/2) q[0];
h q[1];
cx q[0], q[1];
rz(2 * theta) q[1];
cx q[0], q[1];
rx(-pi/2) q[0];
h q[1];
