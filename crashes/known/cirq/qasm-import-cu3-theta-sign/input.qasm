OPENQASM 2.0;
include "qelib1.inc";
gate cu_gate(p0, p1, p2, p3) q0, q1 {
  u1(p3) q0;
  cu3(p0, p1, p2) q0, q1;
}
qreg q[2];
cu_gate(-pi / 2, 0.0, -0.0, 0.0) q[1], q[0];
