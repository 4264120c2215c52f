OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] c;
if ((uint[3](c[{0, 0, 0}]) ^ uint[3](1)) != 0) {
  x q[0];
}
