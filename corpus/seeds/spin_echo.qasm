// A Hahn echo with waits in several units, beside an idle neighbour.
OPENQASM 3.0;
include "stdgates.inc";

qubit[2] q;
bit[1] c;

sx q[0];
delay[400ns] q[0];
x q[0];
delay[0.4us] q[0];
barrier q;
delay[160dt] q[1];
sx q[0];
c[0] = measure q[0];
