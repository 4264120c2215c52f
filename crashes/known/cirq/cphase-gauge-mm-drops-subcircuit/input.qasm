OPENQASM 2.0;
include "qelib1.inc";
gate g0 q0, q1, q2, q3 {
  x q2;
}
qreg q[4];
g0 q[0], q[2], q[3], q[1];
cz q[2], q[1];
