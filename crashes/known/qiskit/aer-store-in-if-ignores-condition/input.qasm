OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[2] c;
if (c[0]) {
  c = bit[2](uint[2](1));
}
