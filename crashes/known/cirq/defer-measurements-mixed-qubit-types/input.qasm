OPENQASM 2.0;
include "qelib1.inc";
qreg q0[1];
qreg q1[1];
creg c0[2];
measure q0[0] -> c0[0];
measure q1[0] -> c0[1];
x q0[0];
