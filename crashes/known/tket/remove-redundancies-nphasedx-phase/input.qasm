OPENQASM 2.0;
include "qelib1.inc";
gate r_gate(p0, p1) q0 {
  rz(-p1) q0;
  rx(p0) q0;
  rz(p1) q0;
}
gate nphasedx_gate(p0, p1) q0, q1 {
  r_gate(p0, p1) q0;
  r_gate(p0, p1) q1;
}
qreg q[2];
nphasedx_gate(-2 * pi, 0.0) q[0], q[1];
