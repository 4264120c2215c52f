OPENQASM 2.0;
include "qelib1.inc";
gate swap_gate q0, q1 {
  cx q0, q1;
  cx q1, q0;
  cx q0, q1;
}
gate iswap_gate q0, q1 {
  s q0;
  s q1;
  cz q0, q1;
  swap_gate q0, q1;
}
qreg q[2];
iswap_gate q[1], q[0];
x q[0];
