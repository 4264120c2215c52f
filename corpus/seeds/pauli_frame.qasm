// Tracks a pending X correction in a classical variable, and applies it once.
OPENQASM 3.0;
include "stdgates.inc";

qubit[2] q;
bit[2] c;
bool pending = false;

ry(0.9) q[0];
h q[1];
cx q[1], q[0];
c[0] = measure q[1];
pending = c[0];
h q[1];
cx q[1], q[0];
c[1] = measure q[1];
pending = pending ^ c[1];
if (pending) { x q[0]; }
