OPENQASM 2.0;
include "qelib1.inc";
gate swap_gate q0, q1 {
  cx q0, q1;
  cx q1, q0;
  cx q0, q1;
}
qreg q[3];
creg c[1];
swap_gate q[1], q[0];
measure q[1] -> c[0];
measure q[2] -> c[0];
