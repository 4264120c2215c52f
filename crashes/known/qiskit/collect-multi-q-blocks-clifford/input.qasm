OPENQASM 2.0;
include "qelib1.inc";
gate clifford_gate q0, q1 {
  cx q1, q0;
}
qreg qr[2];
clifford_gate qr[1], qr[0];
