OPENQASM 3.0;
include "stdgates.inc";
gate r_gate(p0, p1) q0 {
  rz(-p1) q0;
  rx(p0) q0;
  rz(p1) q0;
}
input float[64] v_1;
qubit[1] q;
r_gate(0.0, v_1) q[0];
