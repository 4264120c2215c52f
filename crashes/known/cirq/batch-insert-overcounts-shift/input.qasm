OPENQASM 2.0;
include "qelib1.inc";
gate g1 q0, q1 {
  x q0;
  x q0;
}
gate g4 q0, q1 {
  x q0;
}
qreg q[2];
g1 q[0], q[1];
g4 q[0], q[1];
h q[0];
