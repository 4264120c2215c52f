OPENQASM 2.0;
include "qelib1.inc";
qreg q[3];
creg c[1];
cx q[1], q[0];
measure q[1] -> c[0];
measure q[2] -> c[0];
