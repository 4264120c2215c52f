// A drive whose phase and strength follow the variables of two nested loops.
OPENQASM 3.0;
include "stdgates.inc";

const float step = pi / 8;

qubit[2] q;

for int i in [0:2:4] {
  rz(i * step) q[1];
  for int k in {-1, 2} {
    crx(k * step + i) q[1], q[0];
  }
  h q[1];
}
