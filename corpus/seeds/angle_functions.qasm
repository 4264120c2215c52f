// Rotations whose angles are computed inside a gate from its parameters.
OPENQASM 2.0;
include "qelib1.inc";

gate damp(rate, time) a, b { cry(2*sqrt(1 - exp(-rate*time))) a, b; cx b, a; }
gate drive(power, detuning) a { rz(-detuning/2) a; rx(power*cos(detuning)^2) a; rz(ln(1 + power)) a; }

qreg q[2];

drive(pi/2, 0.25) q[0];
damp(0.5, 0.3) q[0], q[1];
drive(0, -pi) q[1];
