OPENQASM 3.0;
include "stdgates.inc";
gate g2(p0) q0, q1 {
  crz(p0) q0, q1;
}
input float[64] theta0;
qubit[2] q;
g2(theta0) q[0], q[1];
