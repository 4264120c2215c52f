// The overlap of two encoded points. Symbols meet with opposite signs in the middle.
OPENQASM 3.0;
include "stdgates.inc";

input float[64] alpha;
input float[64] beta;

qubit[2] q;

h q;
p(alpha) q[0];
rz(alpha / 2 + pi/4) q[1];
cp(alpha * beta) q[0], q[1];
cp(-beta * beta) q[1], q[0];
rz(-beta / 2 - pi/4) q[1];
p(-beta) q[0];
h q;
gphase(alpha - beta);
