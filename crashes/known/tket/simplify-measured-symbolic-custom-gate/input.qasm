OPENQASM 3.0;
include "stdgates.inc";
gate mcry_gate(p0) q0, q1 {
  ctrl @ ry(p0) q0, q1;
}
gate g8(p0) q0, q1 {
  mcry_gate(p0) q0, q1;
}
input float[64] theta3;
qubit[2] q;
bit[1] c;
g8(theta3) q[0], q[1];
c[0] = measure q[0];
c[0] = measure q[1];
