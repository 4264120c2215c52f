OPENQASM 3.0;
include "stdgates.inc";
qubit[3] q;
for int i in {1} {
  continue;
  cx q[2], q[0];
}
