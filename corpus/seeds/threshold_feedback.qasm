// Compares and masks a measured number to decide on corrections.
OPENQASM 3.0;
include "stdgates.inc";

qubit[3] q;
bit[2] c;

h q[0];
ry(2*pi/3) q[1];
c[0] = measure q[0];
c[1] = measure q[1];
if (c >= 2) { h q[2]; }
if (c != 1) { t q[2]; }
if ((c & 1) == 0) { cx q[2], q[0]; }
