OPENQASM 3.0;
include "stdgates.inc";
gate sub0(p0) q0, q1 {
  gphase(p0);
}
input float[64] phi;
qubit[2] q;
sub0(phi) q[0], q[1];
