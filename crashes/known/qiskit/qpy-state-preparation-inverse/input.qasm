OPENQASM 3.0;
include "stdgates.inc";
gate state_preparation_gate q0, q1, q2 {
  ry(pi / 2) q0;
  negctrl @ ry(pi / 2) q0, q1;
  ctrl @ ry(pi / 2) q0, q1;
  negctrl(2) @ ry(pi / 2) q0, q1, q2;
  negctrl @ ctrl @ ry(pi / 2) q0, q1, q2;
  ctrl @ negctrl @ ry(pi / 2) q0, q1, q2;
  ctrl(2) @ ry(pi / 2) q0, q1, q2;
  negctrl @ p(-pi / 2) q0, q1;
  ctrl @ p(-pi / 2) q0, q1;
  p(pi) q0;
  gphase(0.0);
}
qubit[3] q;
inv @ state_preparation_gate q[0], q[1], q[2];
pow(0.25) @ gphase(0.0);
