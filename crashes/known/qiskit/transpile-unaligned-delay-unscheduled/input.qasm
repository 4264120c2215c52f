OPENQASM 3.0;
include "stdgates.inc";
qubit[1] qr;
delay[333dt] qr[0];
