// A parity check as a subroutine, used on two pairs with one helper qubit.
OPENQASM 3.0;
include "stdgates.inc";

def check(qubit a, qubit b, qubit helper) -> bit {
  bit outcome;
  reset helper;
  cx a, helper;
  cx b, helper;
  outcome = measure helper;
  return outcome;
}

qubit[3] q;
qubit anc;
bit[2] c;

ry(pi/3) q[1];
c[0] = check(q[0], q[1], anc);
c[1] = check(q[1], q[2], anc);
if (c == 3) { x q[1]; }
