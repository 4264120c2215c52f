OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[3] c;
if (uint[3](c) <= 6) {
}
