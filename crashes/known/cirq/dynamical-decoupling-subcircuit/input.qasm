OPENQASM 2.0;
include "qelib1.inc";
gate g1 q0, q1, q2 {
  x q1;
}
qreg q[3];
g1 q[0], q[1], q[2];
