OPENQASM 2.0;
include "qelib1.inc";
gate phase_oracle_gate q0, q1 {
  x q0;
  u1(-pi / 2) q0;
  u1(-pi / 2) q1;
  cx q0, q1;
  u1(pi / 2) q1;
  cx q0, q1;
  x q0;
  u1(-pi) q0;
}
qreg q[2];
phase_oracle_gate q[0], q[1];
