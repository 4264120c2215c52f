// One step of a kicked Ising ring, with couplings that add up to a Clifford angle.
OPENQASM 2.0;
include "qelib1.inc";

qreg q[3];

rx(0.35) q;
rzz(0.6) q[0], q[1];
rzz(pi/4) q[1], q[2];
rzz(-pi/4) q[2], q[0];
rz(0.2) q[1];
rzz(pi/2 - 0.6) q[1], q[0];
rx(pi - 0.35) q;
