OPENQASM 2.0;
include "qelib1.inc";
gate mcmt_gate q0, q1 {
  x q0;
  u1(-pi / 8) q0;
  u1(-pi / 8) q1;
  cx q0, q1;
  u1(pi / 8) q1;
  cx q0, q1;
  x q0;
}
qreg q[2];
mcmt_gate q[0], q[1];
