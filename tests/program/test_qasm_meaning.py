"""What a file says is kept, or the file is refused: outputs, conventions, pragmas and the classical types."""

import pytest

from qfuzz.oracles.equivalence import compare
from qfuzz.program.form import Register
from qfuzz.program.qasm import read_both_ways, read_text
from qfuzz.program.validate import validate

V3 = 'OPENQASM 3.0;\ninclude "stdgates.inc";\nqubit[3] q;\n'


def read(text):
    program = read_text(text)
    validate(program)
    return program


def same(first, second):
    return compare(first, second).distance < 1e-9


def test_outputs_are_the_only_results():
    program = read(V3 + "bit[2] c; output int[3] n; bool b; output bit d; n = 2;")
    assert program.cregs == (Register("c", 2, "uint"), Register("n", 3), Register("b", 1, "bool"), Register("d", 1))
    start = V3 + "output uint[2] n; bit c = measure q[0];"
    assert not same(read(start + "n = c;"), read(start + "n = c + 1;"))


@pytest.mark.parametrize(
    ("gate", "by_qiskit", "by_specification"),
    [
        ("U(pi, 0, pi)", "cx q[0], q[1];", "cx q[0], q[1]; s q[0];"),
        ("u3(0, 0.25, 0.5)", "cp(0.75) q[0], q[1];", "crz(0.75) q[0], q[1];"),
        ("u2(0, pi)", "ch q[0], q[1];", "ch q[0], q[1]; sdg q[0];"),
    ],
)
def test_a_control_shows_the_convention_of_u(tmp_path, gate, by_qiskit, by_specification):
    path = tmp_path / "a.qasm"
    path.write_text(V3 + f"gate g a {{ {gate} a; }} ctrl @ g q[0], q[1];")
    readings = read_both_ways(path)
    assert same(readings.qiskit, read(V3 + by_qiskit))
    assert same(readings.specification, read(V3 + by_specification))
    path.write_text(V3 + f"{gate} q[0];")
    assert len(set(map(id, read_both_ways(path)))) == 1
    assert len(set(read_both_ways(path, phase=True))) == 2
