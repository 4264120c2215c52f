OPENQASM 3.0;
include "stdgates.inc";
gate cu1_gate(p0) q0, q1 {
  cp(p0) q0, q1;
}
input float[64] beta;
qubit[2] q;
cu1_gate(((beta * beta) - (beta * beta)) - (-pi / 2)) q[0], q[1];
