OPENQASM 2.0;
include "qelib1.inc";
gate pauli_rotation_gate(p0) q0, q1 {
}
gate pauli_rotation_gate_1(p0) q0, q1, q2, q3 {
  cx q0, q1;
  cx q1, q3;
  rz(p0) q3;
  cx q1, q3;
  cx q0, q1;
}
qreg q[4];
pauli_rotation_gate(0.0) q[1], q[2];
pauli_rotation_gate_1(0.0) q[2], q[0], q[3], q[1];
