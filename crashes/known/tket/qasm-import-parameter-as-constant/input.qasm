OPENQASM 2.0;
include "qelib1.inc";
gate v_gate q0 {
  rx(pi / 2) q0;
}
gate rzz_gate(p0) q0, q1 {
  cx q0, q1;
  rz(p0) q1;
  cx q0, q1;
}
gate rzx_gate(p0) q0, q1 {
  h q1;
  rzz_gate(p0) q0, q1;
  h q1;
}
gate ecr_gate q0, q1 {
  rzx_gate(pi / 2) q0, q1;
  x q0;
}
qreg q[2];
v_gate q[1];
ecr_gate q[0], q[1];
