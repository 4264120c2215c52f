OPENQASM 2.0;
include "qelib1.inc";
qreg q[2];
cu3(pi, -0.0, 0.0) q[1], q[0];
