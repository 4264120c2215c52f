OPENQASM 2.0;
include "qelib1.inc";
gate sub0(p0, p1) q0 {
  rz(ln(1.0 + p0)) q0;
}
qreg q[1];
sub0(0.0, 0.0) q[0];
