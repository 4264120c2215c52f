// Two random bits choose which Pauli error strikes half of a Bell pair.
OPENQASM 3.0;
include "stdgates.inc";

qubit[2] q;
qubit[2] anc;
bit[2] c;

h q[0];
cx q[0], q[1];
ry(pi/4) anc;
c = measure anc;
switch (c) {
  case 0 { }
  case 1, 2 { x q[1]; }
  default { y q[1]; }
}
cx q[0], q[1];
