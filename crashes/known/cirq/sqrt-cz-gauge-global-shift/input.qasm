OPENQASM 2.0;
include "qelib1.inc";
gate cp_gate(p0) q0, q1 {
  u1(p0 / 2.0) q0;
  u1(p0 / 2.0) q1;
  cx q0, q1;
  u1(-(p0 / 2.0)) q1;
  cx q0, q1;
}
gate czpow_gate(p0, p1) q0, q1 {
  cp_gate(p0) q0, q1;
}
qreg q[2];
czpow_gate(pi / 2, pi) q[1], q[0];
