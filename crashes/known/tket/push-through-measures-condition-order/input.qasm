OPENQASM 3.0;
include "stdgates.inc";
qubit[3] q;
bit[3] c;
c[0] = measure q[2];
if (c[0]) {
  x q[0];
}
cx q[0], q[1];
c[1] = measure q[0];
c[2] = measure q[1];
