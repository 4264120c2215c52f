OPENQASM 2.0;
include "qelib1.inc";
gate swap_gate q0, q1 {
  cx q0, q1;
  cx q1, q0;
  cx q0, q1;
}
qreg q[2];
x q[0];
swap_gate q[1], q[0];
