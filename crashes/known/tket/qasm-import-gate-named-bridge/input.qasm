OPENQASM 2.0;
include "qelib1.inc";
gate sub0 q0 {
}
qreg q[1];
sub0 q[0];
