OPENQASM 2.0;
include "qelib1.inc";
gate state_preparation_gate q0, q1 {
}
qreg q[2];
reset q[0];
reset q[1];
state_preparation_gate q[0], q[1];
