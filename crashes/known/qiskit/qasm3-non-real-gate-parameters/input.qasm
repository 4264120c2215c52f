OPENQASM 2.0;
include "qelib1.inc";
gate state_preparation_gate q0, q1 {
  ry(pi) q0;
}
qreg q[2];
state_preparation_gate q[0], q[1];
