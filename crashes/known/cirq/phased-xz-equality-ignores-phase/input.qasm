OPENQASM 2.0;
include "qelib1.inc";
gate r_gate(p0, p1) q0 {
  rz(-p1) q0;
  rx(p0) q0;
  rz(p1) q0;
}
gate phased_xz_gate(p0, p1, p2) q0 {
  r_gate(p0, p2) q0;
  u1(p1) q0;
}
qreg q[1];
phased_xz_gate(-pi, 2 * pi, pi) q[0];
phased_xz_gate(-3 * pi, pi, -pi / 2) q[0];
