// A global phase that becomes a relative one under control.
OPENQASM 3.0;
include "stdgates.inc";

gate shifted(a) r { rz(a) r; gphase(a / 2); }

qubit[2] q;

gphase(-pi/4);
h q;
ctrl @ shifted(3*pi/2) q[1], q[0];
crz(2*pi) q[0], q[1];
cu(pi/2, 0, pi, pi/4) q[1], q[0];
h q[1];
