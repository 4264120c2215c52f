// Nested conditions that prepare one of four states on the last qubit.
OPENQASM 3.0;
include "stdgates.inc";

qubit[3] q;
bit[2] c;

h q[0];
ry(pi/3) q[1];
c[0] = measure q[0];
if (c[0]) {
  c[1] = measure q[1];
  if (c[1]) { x q[2]; } else { h q[2]; }
} else {
  h q[1];
  c[1] = measure q[1];
  if (!c[1]) { sx q[2]; }
}
t q[2];
