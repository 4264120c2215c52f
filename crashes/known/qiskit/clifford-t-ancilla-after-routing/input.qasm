OPENQASM 2.0;
include "qelib1.inc";
gate modular_adder_gate q0, q1 {
  cx q0, q1;
}
qreg q[2];
modular_adder_gate q[1], q[0];
