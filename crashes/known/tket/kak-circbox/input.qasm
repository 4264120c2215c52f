OPENQASM 2.0;
include "qelib1.inc";
gate g0 q0, q1 {
}
qreg q[2];
cx q[0], q[1];
cx q[1], q[0];
g0 q[0], q[1];
