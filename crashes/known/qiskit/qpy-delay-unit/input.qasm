OPENQASM 3.0;
include "stdgates.inc";
qubit[1] anc;
delay[1ms] anc[0];
