OPENQASM 2.0;
include "qelib1.inc";
gate diagonal_gate q0, q1 {
  x q0;
  u1(-0.18761101961531068) q0;
  u1(-0.18761101961531068) q1;
  cx q0, q1;
  u1(0.18761101961531068) q1;
  cx q0, q1;
  x q0;
  u1(5 * pi / 2) q0;
  u1(5 * pi / 2) q1;
  cx q0, q1;
  u1(-5 * pi / 2) q1;
  cx q0, q1;
  u1(-19.22477796076938) q0;
}
qreg q[2];
diagonal_gate q[1], q[0];
