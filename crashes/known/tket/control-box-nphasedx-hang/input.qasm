OPENQASM 2.0;
include "qelib1.inc";
gate r_gate(p0, p1) q0 {
  rz(-p1) q0;
  rx(p0) q0;
  rz(p1) q0;
}
gate nphasedx_gate(p0, p1) q0 {
  r_gate(p0, p1) q0;
}
qreg q[1];
nphasedx_gate(0.0, 0.0) q[0];
