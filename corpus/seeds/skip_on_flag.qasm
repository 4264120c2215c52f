// Skips the rest of a round whenever the flag qubit fires.
OPENQASM 3.0;
include "stdgates.inc";

qubit[3] q;
bit[1] c;

for int i in {1, 2} {
  rx(pi/3) q[2];
  c[0] = measure q[2];
  if (c[0]) {
    x q[2];
    continue;
  }
  ry(i * pi/4) q[0];
  cx q[0], q[1];
}
