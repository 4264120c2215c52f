// Broadcast gates between two blocks of qubits, as in a transversal logical circuit.
OPENQASM 2.0;
include "qelib1.inc";

qreg left[3];
qreg right[3];
creg out[3];

h left[0];
cx left[0], right;
cx right, left;
sdg right;
cz left, right;
h right;
measure right -> out;
