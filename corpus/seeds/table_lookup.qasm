// A read-only memory: open and closed controls select the word that is written.
OPENQASM 3.0;
include "stdgates.inc";

qubit[2] q;
qubit[2] anc;

h q;
negctrl(2) @ x q[0], q[1], anc[0];
ctrl @ negctrl @ x q[0], q[1], anc[1];
negctrl @ ctrl @ h q[0], q[1], anc[0];
ctrl(2) @ swap q[0], q[1], anc[0], anc[1];
