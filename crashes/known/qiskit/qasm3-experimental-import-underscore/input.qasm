OPENQASM 2.0;
include "qelib1.inc";
qreg n_[1];
