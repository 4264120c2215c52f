// One round of the CHSH game, in which two quantum coins pick the measurement bases.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[2];
qreg anc[2];
creg c[2];
creg flag[2];

h q[0];
cx q[0], q[1];
h anc;
cry(-pi/2) anc[0], q[0];
ry(-pi/4) q[1];
cry(pi/2) anc[1], q[1];
measure anc -> flag;
measure q -> c;
