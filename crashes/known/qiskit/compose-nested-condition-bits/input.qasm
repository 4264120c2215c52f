OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] c;
bit[1] flag0;
if (c[0]) {
  if (uint[2](c[{0, 0}]) != 0) {
  }
}
