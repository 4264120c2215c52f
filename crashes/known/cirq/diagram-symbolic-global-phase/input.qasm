OPENQASM 2.0;
include "qelib1.inc";
gate g1(p0, p1) q0 {
}
qreg q[1];
g1(0.0, 0.0) q[0];
