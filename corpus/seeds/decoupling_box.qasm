// An XY4 decoupling sequence, kept together in a box while two other qubits interact.
OPENQASM 3.0;
include "stdgates.inc";

qubit[3] q;

h q;
box {
  for int i in [0:1] {
    x q[2];
    delay[32dt] q[2];
    y q[2];
    delay[32dt] q[2];
  }
  cz q[0], q[1];
}
cx q[2], q[1];
