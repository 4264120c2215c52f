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
input float[64] beta;
qubit[2] q;
gphase(0.0);
rxx_gate(-pi / 4) q[1], q[0];
ryy_gate(-pi / 4) q[1], q[0];
rz(beta) q[1];
gphase(0.0);
rxx_gate(-pi / 4) q[0], q[1];
ryy_gate(-pi / 4) q[0], q[1];
