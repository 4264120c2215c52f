// An AND of three qubits. The phases of the two cheap Toffoli gates cancel.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[4];
qreg anc[1];

h q[0];
h q[1];
ry(2*pi/3) q[2];
rccx q[0], q[1], anc[0];
ccx anc[0], q[2], q[3];
rccx q[0], q[1], anc[0];
