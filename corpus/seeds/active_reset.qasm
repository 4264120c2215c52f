// Resets a qubit by feedback, twice over, as hardware does against read-out errors.
OPENQASM 3.0;
include "stdgates.inc";

qubit[2] q;
bit[1] c;

h q[0];
cx q[0], q[1];
for int i in [0:1] {
  c[0] = measure q[1];
  if (c[0]) x q[1];
}
cx q[1], q[0];
