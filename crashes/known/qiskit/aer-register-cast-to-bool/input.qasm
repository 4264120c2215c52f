OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[2] c;
if (uint[2](c) != 0) {
  x q[0];
}
