OPENQASM 2.0;
include "qelib1.inc";
gate delay_1(p0, p1) q0 {
}
qreg q[1];
delay_1(0.0, 0.0) q[0];
