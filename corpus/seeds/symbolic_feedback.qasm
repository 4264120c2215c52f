// A trainable pooling layer: a measurement picks which rotation follows.
OPENQASM 3.0;
include "stdgates.inc";

input float[64] theta;
input float[64] phi;

gate convolve(a, b) l, r { ry(a) l; ry(b) r; cx l, r; }

qubit[2] q;
bit[1] c;

convolve(theta, -theta) q[1], q[0];
c[0] = measure q[1];
if (c[0]) { rx(phi) q[0]; } else { rx(phi + pi) q[0]; }
