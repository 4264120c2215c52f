OPENQASM 2.0;
include "qelib1.inc";
gate zpow_gate(p0, p1) q0 {
  u1(p0) q0;
}
gate hpow_gate(p0, p1) q0 {
  ry(-pi / 4) q0;
  zpow_gate(p0, p1) q0;
  ry(pi / 4) q0;
}
qreg q[1];
creg c[1];
measure q[0] -> c[0];
if (c == 1) hpow_gate(pi, pi) q[0];
