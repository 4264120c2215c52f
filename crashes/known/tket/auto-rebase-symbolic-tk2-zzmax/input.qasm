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
gate tk2_gate(p0, p1, p2) q0, q1 {
  rxx_gate(p0) q0, q1;
  ryy_gate(p1) q0, q1;
  rzz_gate(p2) q0, q1;
}
input float[64] alpha;
qubit[2] q;
tk2_gate(0.0, alpha, 0.0) q[0], q[1];
