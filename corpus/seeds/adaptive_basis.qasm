// The first outcome picks the basis in which the second qubit is measured.
OPENQASM 3.0;
include "stdgates.inc";

qubit[3] q;
bit[2] c;

h q[2];
cx q[2], q[1];
ry(pi/5) q[2];
c[0] = measure q[2];
if (c[0] == 0) {
  h q[1];
} else {
  sdg q[1];
  h q[1];
  x q[0];
}
c[1] = measure q[1];
