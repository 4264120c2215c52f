OPENQASM 2.0;
include "qelib1.inc";
gate sub0(p0, p1) q0, q1 {
  rz(exp((-p0) * p1)) q1;
}
qreg q[2];
sub0(0.0, 0.0) q[0], q[1];
