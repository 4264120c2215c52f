// A one-bit full adder from nested custom gates: q[2] takes the sum and q[3] the carry.
OPENQASM 2.0;
include "qelib1.inc";

gate half_add a, b, carry { ccx a, b, carry; cx a, b; }
gate full_add a, b, sum, carry { half_add a, b, carry; half_add b, sum, carry; cx a, b; }

qreg q[4];
creg c[2];

h q[0];
x q[1];
h q[2];
full_add q[0], q[1], q[2], q[3];
measure q[2] -> c[0];
measure q[3] -> c[1];
