OPENQASM 3.0;
include "stdgates.inc";
gate g(p0, p1) q0 {
  U(0.0, p1, 0.0) q0;
}
input float[64] theta;
input float[64] phi;
qubit[1] q;
bit[1] c;
if (c[0]) {
  g(0.0, ((pi / 2) * (phi - (0.99 * phi))) + (2.0 * (theta + theta))) q[0];
}
