OPENQASM 3.0;
include "stdgates.inc";
gate cu3_gate(p0, p1, p2) q0, q1 {
  cp(p2) q0, q1;
  cry(p0) q0, q1;
  cp(p1) q0, q1;
}
input float[64] theta;
qubit[2] q;
cu3_gate(4 * pi / 3, theta, 0.0) q[1], q[0];
