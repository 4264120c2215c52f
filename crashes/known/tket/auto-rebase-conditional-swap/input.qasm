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
gate cp_gate(p0) q0, q1 {
  u1(p0 / 2.0) q0;
  u1(p0 / 2.0) q1;
  cx q0, q1;
  u1(-(p0 / 2.0)) q1;
  cx q0, q1;
}
gate fsim_gate(p0, p1) q0, q1 {
  rxx_gate(p0) q0, q1;
  ryy_gate(p0) q0, q1;
  cp_gate(-p1) q0, q1;
}
qreg q[2];
creg c[1];
if (c == 1) fsim_gate(pi / 2, 0.0) q[1], q[0];
