OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
creg cr[2];
x q[0];
measure q[0] -> cr[0];
measure q[0] -> cr[1];
