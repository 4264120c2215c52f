OPENQASM 3.0;
include "stdgates.inc";
gate rzz_gate(p0) q0, q1 {
  cx q0, q1;
  rz(p0) q1;
  cx q0, q1;
}
gate rxx_gate(p0) q0, q1 {
  h q0;
  h q1;
  rzz_gate(p0) q0, q1;
  h q0;
  h q1;
}
gate ryy_gate(p0) q0, q1 {
  sdg q0;
  sdg q1;
  rxx_gate(p0) q0, q1;
  s q0;
  s q1;
}
gate fsim_gate(p0, p1) q0, q1 {
  rxx_gate(p0) q0, q1;
  ryy_gate(p0) q0, q1;
  cp(-p1) q0, q1;
}
gate phased_fsim_gate(p0, p1, p2, p3, p4) q0, q1 {
  p(-p3) q0;
  p(-p3) q1;
  rz((p1 + p2) / 2.0) q0;
  rz((-(p1 + p2)) / 2.0) q1;
  fsim_gate(p0, p4) q0, q1;
  rz((p1 - p2) / 2.0) q0;
  rz((p2 - p1) / 2.0) q1;
}
input float[64] theta1;
input float[64] theta2;
qubit[2] q;
phased_fsim_gate(-0.0, 0.0, theta1, 0.0, -0.0) q[0], q[1];
rz(theta2) q[0];
