OPENQASM 2.0;
include "qelib1.inc";
gate permutation q0, q1, q2 {
}
qreg q[3];
permutation q[0], q[1], q[2];
