OPENQASM 3.0;
include "stdgates.inc";
qubit[1] anc;
bit[1] c;
if (c[0]) {
  if (c[0]) {
    c[0] = measure anc[0];
    x anc[0];
  }
}
