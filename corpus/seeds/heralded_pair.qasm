// Distils one Bell pair from two, and discards it when the parities disagree.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];
qreg anc[2];
creg flag[1];
creg c[2];

h q[0];
cx q[0], q[1];
h anc[0];
cx anc[0], anc[1];
rx(0.5) q[1];
cx q, anc;
cx anc[0], anc[1];
measure anc[1] -> flag[0];
if (flag == 1) reset q;
if (flag == 0) measure q -> c;
