OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
creg cr0[1];
if (cr0 == 1) measure q[0] -> cr0[0];
