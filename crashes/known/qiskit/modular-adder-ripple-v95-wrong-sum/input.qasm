OPENQASM 2.0;
include "qelib1.inc";
gate modular_adder_gate q0, q1, q2, q3 {
  ccx q0, q2, q3;
  cx q0, q2;
  cx q1, q3;
}
qreg q[4];
x q[0];
modular_adder_gate q[1], q[0], q[3], q[2];
