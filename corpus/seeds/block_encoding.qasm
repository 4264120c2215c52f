// Block-encodes a sum of two Pauli strings: prepare, select, and unprepare.
OPENQASM 3.0;
include "stdgates.inc";

gate load(weight) a { ry(2 * weight) a; }
gate xz a, b { x a; z b; }
gate minus_yy a, b { y a; y b; gphase(pi); }

qubit[3] q;

load(0.55) q[2];
negctrl @ xz q[2], q[0], q[1];
ctrl @ minus_yy q[2], q[1], q[0];
inv @ load(0.55) q[2];
