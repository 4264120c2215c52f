OPENQASM 3.0;
include "stdgates.inc";
input float[64] theta0;
qubit[1] q;
bit[1] c;
if (c[0]) {
  barrier q[0];
}
