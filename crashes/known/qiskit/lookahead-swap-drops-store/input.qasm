OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] c;
c = bit[1](uint[1]((uint[1](c) == 0)));
