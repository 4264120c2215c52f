OPENQASM 2.0;
include "qelib1.inc";
gate linear_function_gate q0, q1, q2, q3 {
  cx q3, q1;
  cx q2, q3;
  cx q2, q1;
  cx q1, q0;
  cx q0, q1;
  cx q1, q0;
}
gate linear_function_gate_1 q0, q1 {
}
qreg q[4];
linear_function_gate q[2], q[0], q[1], q[3];
linear_function_gate_1 q[3], q[1];
