// A benchmarking cycle whose barriers, inside the gate, keep an optimiser from cancelling it.
OPENQASM 2.0;
include "qelib1.inc";

gate cycle(turn) a, b { rx(turn) a; barrier a, b; cz a, b; barrier a, b; cz b, a; rx(-turn) a; }

qreg q[3];

h q[1];
cycle(pi/2) q[2], q[1];
cycle(pi) q[0], q[2];
