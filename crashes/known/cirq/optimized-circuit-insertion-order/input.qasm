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
gate phased_fsim_gate(p0, p1, p2, p3, p4) q0, q1 {
  u1(-p3) q0;
  u1(-p3) q1;
  rz((p1 + p2) / 2.0) q0;
  rz((-(p1 + p2)) / 2.0) q1;
  fsim_gate(p0, p4) q0, q1;
  rz((p1 - p2) / 2.0) q0;
  rz((p2 - p1) / 2.0) q1;
}
qreg q[4];
cz q[0], q[1];
cz q[0], q[3];
phased_fsim_gate(pi / 2, -4.71238898138469, 0.0, 0.0, 0.0) q[2], q[3];
phased_fsim_gate(-0.0, 0.0, 0.0, -0.0, pi / 2) q[2], q[1];
