OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] c;
if ((uint[1](c) ^ uint[1](c)) != 0) {
  x q[0];
}
