OPENQASM 3.0;
include "stdgates.inc";
qubit[2] q;
bit[3] c;
c = bit[3]((uint[3](c) ^ uint[3](c)));
