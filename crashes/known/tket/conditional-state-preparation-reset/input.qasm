OPENQASM 2.0;
include "qelib1.inc";
gate state_preparation_gate q0, q1, q2 {
  x q0;
  ry(pi / 2) q1;
  cx q0, q1;
  ry(-pi / 2) q1;
  cx q0, q1;
  x q0;
  x q0;
  ry(pi / 2) q2;
  ccx q0, q1, q2;
  ry(-pi / 2) q2;
  ccx q0, q1, q2;
  x q0;
}
qreg q[3];
creg c[1];
if (c == 0) reset q[0];
if (c == 0) reset q[2];
if (c == 0) reset q[1];
if (c == 0) state_preparation_gate q[0], q[2], q[1];
