OPENQASM 2.0;
include "qelib1.inc";
gate sub0 q0, q1 {
}
qreg q[2];
creg c[1];
sub0 q[0], q[1];
measure q[0] -> c[0];
measure q[1] -> c[0];
