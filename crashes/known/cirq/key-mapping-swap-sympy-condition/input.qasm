OPENQASM 3.0;
include "stdgates.inc";
qubit[2] q;
bit[2] c;
c[0] = measure q[0];
c[1] = measure q[1];
if (uint[2](c) != 0) {
  x q[1];
}
