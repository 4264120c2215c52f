// Tries at most three times to herald a photon, and leaves the loop on success.
OPENQASM 3.0;
include "stdgates.inc";

qubit[2] q;
bit[1] c;

h q[0];
for int i in [1:3] {
  cry(2*pi/3) q[0], q[1];
  c[0] = measure q[1];
  if (c[0]) { break; }
  s q[0];
}
h q[0];
