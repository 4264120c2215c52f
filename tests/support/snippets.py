"""Programs as one line of OpenQASM 3, without the header."""

from qfuzz.program import qasm


def program_of(line):
    return qasm.read_text(f'OPENQASM 3; include "stdgates.inc"; {line}')


def line_of(program):
    return " ".join(" ".join(qasm.write(program, 3).splitlines()[2:]).split())
