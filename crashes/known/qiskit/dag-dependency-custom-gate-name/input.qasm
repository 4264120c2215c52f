OPENQASM 2.0;
include "qelib1.inc";
gate rzz_1 q0, q1, q2, q3 {
  x q2;
}
qreg q[4];
rzz_1 q[2], q[3], q[0], q[1];
s q[0];
