// A general two-qubit unitary in its canonical form with three CX gates.
OPENQASM 2.0;
include "qelib1.inc";

gate canonical(a, b, c) p, r {
  rz(-pi/2) r;
  cx r, p;
  rz(pi/2 - 2*c) p;
  ry(2*a - pi/2) r;
  cx p, r;
  ry(pi/2 - 2*b) r;
  cx r, p;
  rz(pi/2) p;
}

qreg q[2];

u3(0.4, 1.9, -0.6) q[0];
u3(2.2, -1.3, 0.8) q[1];
canonical(pi/4, pi/8, 0) q[0], q[1];
canonical(0, pi/8, pi/4) q[1], q[0];
