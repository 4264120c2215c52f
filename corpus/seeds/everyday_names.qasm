// Names that people choose, and that other languages and tools keep for themselves.
OPENQASM 2.0;
include "qelib1.inc";

gate lambda(self) in, out { crx(self) in, out; h in; }
gate oracle in, out { lambda(pi/2) out, in; cz in, out; }

qreg data[2];
qreg class[1];
creg result[1];

h data;
oracle data[1], class[0];
lambda(-pi/4) class[0], data[0];
measure class -> result;
