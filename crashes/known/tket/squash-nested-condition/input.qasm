OPENQASM 3.0;
include "stdgates.inc";
qubit[2] q;
bit[1] c;
if (uint[1](c) == uint[1](c)) {
  if (c[0]) {
    cx q[0], q[1];
  }
}
