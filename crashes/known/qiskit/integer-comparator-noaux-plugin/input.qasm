OPENQASM 2.0;
include "qelib1.inc";
gate comparator_gate q0, q1, q2 {
  x q0;
  ccx q0, q1, q2;
  x q0;
  x q1;
  ccx q0, q1, q2;
  x q1;
  ccx q0, q1, q2;
}
qreg q[3];
comparator_gate q[0], q[1], q[2];
