OPENQASM 2.0;
include "qelib1.inc";
gate linear_function_gate q0 {
}
qreg q[1];
linear_function_gate q[0];
