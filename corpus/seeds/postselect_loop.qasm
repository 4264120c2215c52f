// Prepares the even sum of three basis states by rejecting the fourth.
OPENQASM 3.0;
include "stdgates.inc";

qubit[3] q;
bit[1] c;

h q[0];
h q[1];
ccx q[0], q[1], q[2];
c[0] = measure q[2];
while (c[0]) {
  reset q;
  h q[0];
  h q[1];
  ccx q[0], q[1], q[2];
  c[0] = measure q[2];
}
