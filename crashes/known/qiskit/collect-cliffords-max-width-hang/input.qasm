OPENQASM 2.0;
include "qelib1.inc";
gate g q0, q1, q2 {
}
qreg q[3];
g q[2], q[0], q[1];
