OPENQASM 3.0;
include "stdgates.inc";
gate pauli_rotation_gate(p0) q0, q1, q2 {
  cx q1, q2;
  rz(p0) q2;
  cx q1, q2;
}
input float[64] theta;
qubit[3] q;
pauli_rotation_gate(theta) q[0], q[1], q[2];
