OPENQASM 3.0;
include "stdgates.inc";
gate r_gate(p0, p1) q0 {
  rz(-p1) q0;
  rx(p0) q0;
  rz(p1) q0;
}
input float[64] phi;
input float[64] theta;
qubit[1] q;
for int i in {0} {
  r_gate(0.0, phi) q[0];
  rz(theta) q[0];
}
rz(theta) q[0];
