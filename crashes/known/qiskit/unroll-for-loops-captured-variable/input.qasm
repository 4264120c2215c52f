OPENQASM 3.0;
include "stdgates.inc";
qubit[1] q;
bit[1] c;
bool var;
var = false;
for int i in {1} {
  c = bit[1](uint[1](var));
}
