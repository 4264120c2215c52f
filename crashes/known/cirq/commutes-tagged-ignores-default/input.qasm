OPENQASM 2.0;
include "qelib1.inc";
qreg q[2];
creg c[1];
measure q[1] -> c[0];
cx q[0], q[1];
