OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] c;
while (c[0]) {
  break;
}
