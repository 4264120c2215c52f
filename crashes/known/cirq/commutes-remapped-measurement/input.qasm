OPENQASM 2.0;
include "qelib1.inc";
qreg q[3];
creg cr0[1];
x q[1];
measure q[1] -> cr0[0];
