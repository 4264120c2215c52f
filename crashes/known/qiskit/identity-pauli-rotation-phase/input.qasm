OPENQASM 2.0;
include "qelib1.inc";
gate pauli_rotation_gate(p0) q0, q1 {
}
qreg q[2];
pauli_rotation_gate(pi) q[0], q[1];
