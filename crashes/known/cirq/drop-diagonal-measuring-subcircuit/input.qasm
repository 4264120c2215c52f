OPENQASM 2.0;
include "qelib1.inc";
qreg q[4];
creg c[1];
z q[0];
measure q[2] -> c[0];
x q[0];
