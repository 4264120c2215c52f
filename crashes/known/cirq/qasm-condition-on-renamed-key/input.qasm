OPENQASM 2.0;
include "qelib1.inc";
qreg q[1];
creg flag_[1];
measure q[0] -> flag_[0];
if (flag_ == 0) x q[0];
