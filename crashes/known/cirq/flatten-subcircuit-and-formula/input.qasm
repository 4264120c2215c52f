OPENQASM 3.0;
include "stdgates.inc";
gate sub0(p0) q0, q1 {
  rz(p0) q1;
}
input float[64] theta0;
qubit[2] q;
x q[0];
sub0(theta0) q[1], q[0];
gphase(theta0);
