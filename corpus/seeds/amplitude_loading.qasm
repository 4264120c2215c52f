// Loads the probabilities 0.1, 0.2, 0.3 and 0.4 with a multiplexed rotation.
OPENQASM 2.0;
include "qelib1.inc";

gate mux_ry(a, b) s, r { ry((a + b)/2) r; cx s, r; ry((a - b)/2) r; cx s, r; }

qreg q[2];

ry(1.9823131728623846) q[1];
mux_ry(1.9106332362490186, 1.714143895700262) q[1], q[0];
