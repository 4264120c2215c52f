// Applies T by consuming a magic state, with a Clifford correction on one outcome.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];
creg c[1];

ry(pi/3) q[1];
h q[0];
t q[0];
cx q[1], q[0];
measure q[0] -> c[0];
if (c == 1) s q[1];
