OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] flag;
if (uint[2](flag[{0, 0}]) != 0) {
}
