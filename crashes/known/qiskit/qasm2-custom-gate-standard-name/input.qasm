OPENQASM 2.0;
include "qelib1.inc";
gate x_1 q0 {
}
qreg q[1];
x_1 q[0];
