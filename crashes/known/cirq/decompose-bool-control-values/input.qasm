OPENQASM 2.0;
include "qelib1.inc";
gate uniform_superposition_gate q0, q1, q2 {
  x q0;
  ry(0.6154797086703873) q1;
  cx q0, q1;
  ry(-0.6154797086703873) q1;
  cx q0, q1;
  x q0;
  x q0;
  x q1;
  ry(pi / 4) q2;
  ccx q0, q1, q2;
  ry(-pi / 4) q2;
  ccx q0, q1, q2;
  x q0;
  x q1;
}
qreg q[3];
uniform_superposition_gate q[1], q[2], q[0];
