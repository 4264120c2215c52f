OPENQASM 2.0;
include "qelib1.inc";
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
gate xx_plus_yy_gate(p0, p1) q0, q1 {
  rz(p1) q0;
  rxx_gate(p0 / 2.0) q0, q1;
  ryy_gate(p0 / 2.0) q0, q1;
  rz(-p1) q0;
}
gate phased_iswap_gate(p0, p1) q0, q1 {
  xx_plus_yy_gate(-p1, 2.0 * p0) q0, q1;
}
qreg q[2];
phased_iswap_gate(pi / 4, pi / 4) q[1], q[0];
phased_iswap_gate(pi / 4, -pi / 4) q[0], q[1];
