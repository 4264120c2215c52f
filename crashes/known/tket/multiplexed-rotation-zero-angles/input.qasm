OPENQASM 2.0;
include "qelib1.inc";
gate multiplexed_rotation_gate q0, q1 {
  x q0;
  ry(0.0) q1;
  cx q0, q1;
  ry(-0.0) q1;
  cx q0, q1;
  x q0;
  ry(0.0) q1;
  cx q0, q1;
  ry(-0.0) q1;
  cx q0, q1;
}
qreg q[2];
multiplexed_rotation_gate q[1], q[0];
