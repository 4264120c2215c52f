OPENQASM 2.0;
include "qelib1.inc";
gate swap_gate q0, q1 {
  cx q0, q1;
  cx q1, q0;
  cx q0, q1;
}
gate clifford_gate q0, q1 {
  h q1;
  swap_gate q1, q0;
  cz q1, q0;
}
qreg q[2];
clifford_gate q[1], q[0];
