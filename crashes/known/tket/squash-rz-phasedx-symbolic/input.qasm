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
gate aams_gate(p0, p1, p2) q0, q1 {
  rz(-p1) q0;
  rz(-p2) q1;
  rxx_gate(p0) q0, q1;
  rz(p1) q0;
  rz(p2) q1;
}
gate tk1_gate(p0, p1, p2) q0 {
  rz(p2) q0;
  rx(p1) q0;
  rz(p0) q0;
}
input float[64] theta;
qubit[2] q;
aams_gate(pi / 2, 0.0, pi / 2) q[0], q[1];
tk1_gate(theta, pi / 2, theta) q[1];
