OPENQASM 3.0;
include "stdgates.inc";
qubit[1] qr;
bit[2] cr0;
cr0[0] = measure qr[0];
x qr[0];
cr0[1] = measure qr[0];
if (cr0[0]) {
  x qr[0];
}
