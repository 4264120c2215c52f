OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
creg cr0[2];
measure q[0] -> cr0[0];
measure q[0] -> cr0[1];
if (cr0 == 2) x q[0];
