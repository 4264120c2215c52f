OPENQASM 2.0;
include "qelib1.inc";
gate unitary_gate q0 {
  u3(0.0, 0.0, -0.0) q0;
}
qreg q[1];
unitary_gate q[0];
