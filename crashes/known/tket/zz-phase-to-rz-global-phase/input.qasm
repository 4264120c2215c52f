OPENQASM 2.0;
include "qelib1.inc";
gate rzz_gate(p0) q0, q1 {
  cx q0, q1;
  rz(p0) q1;
  cx q0, q1;
}
qreg q[2];
rzz_gate(pi) q[1], q[0];
