OPENQASM 2.0;
include "qelib1.inc";
gate pauli_rotation_gate(p0) q0, q1, q2 {
  h q0;
  h q2;
  cx q0, q1;
  cx q1, q2;
  rz(p0) q2;
  cx q1, q2;
  cx q0, q1;
  h q0;
  h q2;
}
qreg q[3];
pauli_rotation_gate(0.0) q[2], q[0], q[1];
