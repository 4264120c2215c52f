OPENQASM 2.0;
include "qelib1.inc";
gate pauli_evolution_gate(p0) q0, q1 {
  rx(pi / 2) q0;
  rx(pi / 2) q1;
  cx q0, q1;
  rz(4.0 * p0) q1;
  cx q0, q1;
  rx(-pi / 2) q0;
  rx(-pi / 2) q1;
}
qreg qr0[1];
qreg sxdg_1[1];
pauli_evolution_gate(0.0) sxdg_1[0], qr0[0];
