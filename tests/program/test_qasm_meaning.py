"""What a file says is kept, or the file is refused: outputs, conventions, pragmas and the classical types."""

import cmath
import math
import random

import numpy as np
import pytest

from qfuzz.oracles.equivalence import compare
from qfuzz.program.expressions import evaluate_value
from qfuzz.program.form import Barrier, Data, Delay, Gate, Program, Register
from qfuzz.program.library import flat
from qfuzz.program.qasm import QasmError, QasmUnsupported, read_both_ways, read_text, write
from qfuzz.program.validate import validate
from qfuzz.program.walk import bound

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
    assert len(set(map(id, read_both_ways(path)[:2]))) == 1
    assert len(set(read_both_ways(path, phase=True)[:2])) == 2


def test_brakets_unitary_pragma_is_a_gate():
    rows = "[1.0, 0, 0, 0], [0, 1.0, 0, 0], [0, 0, 0, -1.0im], [0, 0, 0 + 1.0im, 0]"
    assert same(read(V3 + f"#pragma braket unitary([{rows}]) q[2], q[0]\n"), read(V3 + "cy q[2], q[0];"))
    rounded = "#pragma braket unitary([[0.707107, 0.707107], [0.707107, -0.707107]]) $1 // few digits"
    assert same(read("x $0;\n" + rounded), read("x $0; h $1;"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#pragma braket noise bit_flip(0.1) q[0]", "may act on qubits or results"),
        ("#pragma braket result expectation x all", "may act on qubits or results"),
        ("pragma vendor swap q[0] q[1]", "may act on qubits or results"),
        ("  @vendor.noise 0.1\nx q[0];", "may act on qubits or results"),
        ("@bind $2\nx q[0];", "may act on qubits or results"),
        ("#pragma braket unitary([[1, 1], [0, 1]]) q[0]", "not unitary"),
        ("#pragma braket unitary([[nan, 0], [0, 1]]) q[0]", "not unitary"),
        ("#pragma braket unitary([[1, 0], [0, 1]]) q", "does not fit"),
        ("#pragma braket unitary([[1, 0], [0, 1]]) q[", "expected"),
        ("output float f;", "an output of type 'float'"),
        ("input float t; angle[4] a = t;", "rounding a symbol"),
        ("input angle[4] a; rz(a / 2) q[0];", "rounds"),
        ("stretch s; rz(s / 1ns) q[0];", "scheduler"),
        ("gate g(a) r { rz(log(a)) r; } gate f(a) r { g(a - 1) r; } f(1) q[0];", "no finite value"),
        ("gate g(a, b) r { rz(a / b) r; } input float t; g(t, 0) q[0];", "no finite value"),
        ("gate g(a) r { rz(a * 1e140) r; } g(1e140) q[0];", "size of an angle"),
        ("for int i in [-2:2] for int j in [1:2] rz(1.0 / (i + j)) q[0];", "no finite value"),
        ("pow(1e200) @ s q[0];", "power of a gate"),
        ("gate g r { pow(1e6) @ s r; } pow(1e6) @ g q[0];", "power of a gate"),
    ],
    ids=lambda value: value[:40],
)
def test_what_cannot_be_kept_is_refused_with_its_line(text, cause):
    with pytest.raises(QasmError, match=f"^a.qasm:4: .*{cause}"):
        read_text(V3 + text, name="a.qasm")


def test_a_harmless_pragma_or_annotation_is_noted(tmp_path):
    path = tmp_path / "a.qasm"
    path.write_text(
        "pragma author someone\n" + V3 + "if (false)\n@label one\nx q[0];\n#pragma braket verbatim\ny q[1];"
    )
    readings = read_both_ways(path)
    assert readings.qiskit.body == (Gate("y", (1,)),)
    assert readings.notes[0].startswith(f"{path}:1: skipped 'pragma author someone' and 1 more")


TURN, COS, SIN = cmath.exp(0.6j), math.cos(0.3), 1j * math.sin(0.3)
ROOT_X = np.array([[1 + 1j, 1 - 1j], [1 - 1j, 1 + 1j]]) / 2
CONTROLLED_ROOT_X = np.block([[np.eye(2), np.zeros((2, 2))], [np.zeros((2, 2)), ROOT_X]])
MS_FLIP = np.kron(*([[0, cmath.exp(-1j * phi)], [cmath.exp(1j * phi), 0]] for phi in (0.2, 0.9)))


@pytest.mark.parametrize(
    ("gate", "matrix"),
    [
        ("cv", CONTROLLED_ROOT_X),
        ("ctrl @ v", CONTROLLED_ROOT_X),
        ("ctrl @ vi", CONTROLLED_ROOT_X.conj()),
        ("cphaseshift00(0.6)", np.diag([TURN, 1, 1, 1])),
        ("cphaseshift01(0.6)", np.diag([1, TURN, 1, 1])),
        ("cphaseshift10(0.6)", np.diag([1, 1, TURN, 1])),
        ("pswap(0.6)", [[1, 0, 0, 0], [0, 0, TURN, 0], [0, TURN, 0, 0], [0, 0, 0, 1]]),
        ("xy(0.6)", [[1, 0, 0, 0], [0, COS, SIN, 0], [0, SIN, COS, 0], [0, 0, 0, 1]]),
        ("ms(0.2, 0.9, 0.6)", COS * np.eye(4) - SIN * MS_FLIP),
        ("ms(0.2, 0.9)", (np.eye(4) - 1j * MS_FLIP) / math.sqrt(2)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_brakets_gates_have_brakets_matrices_and_phases(gate, matrix):
    controlled = np.block([[np.eye(4), np.zeros((4, 4))], [np.zeros((4, 4)), np.array(matrix)]])
    expected = Program.of(3, [Gate("unitary", (0, 1, 2), data=Data(matrix=flat(controlled)))])
    assert same(read(f"OPENQASM 3.0; qubit[3] q; ctrl @ {gate} q[0], q[1], q[2];"), expected)


def test_cv_is_tkets_in_version_2():
    assert read("OPENQASM 2.0; qreg q[2]; cv q[0], q[1];").body == (Gate("cv", (0, 1)),)


def test_hardware_timing_is_read():
    text = 'include "hqslib1.inc"; qreg q[2]; creg c[1]; barrier c, q[1]; barrier c; sleep(2) q[0]; order2 q[1], q[0];'
    assert read(text).body == (Barrier((1,)), Delay((0,), 2.0, "s"), Barrier((1, 0)))
    text = "stretch s; duration d = 2 * s - durationof({ x q[0]; }) + 5ns; delay[d] q[1];"
    assert read(V3 + text).body == (Delay((1,), 0.0, "dt"),)


@pytest.mark.parametrize(
    ("text", "radians"),
    [
        ("angle[3] a = 1;", math.pi / 4),
        ("angle[2] a = pi / 4;", 0),
        ("angle[2] a = 3 * pi / 4;", math.pi),
        ("angle[4] a = -pi / 2;", 1.5 * math.pi),
        ("angle[2] a = 3 * pi / 2; a += a;", math.pi),
        ("angle[2] a = 3 * pi / 2; a /= 2;", math.pi / 2),
        ("angle[2] b = pi / 2; angle[8] a = -b * 3;", math.pi / 2),
        ('const angle[3] a = angle[3]("011") << 1;', 1.5 * math.pi),
        ("angle[2] a = 3 * pi / 2; for int i in {3} rz(a * i) q[0];", math.pi / 2),
        ("angle a = 7;", 7 - math.tau),
        ("float[16] a = 0.1;", 0.0999755859375),
        ("int a = -7 / 2 + -7 % 2;", -4),
        ('uint[4] b = "0110"; int a = b[1:2] + b[-2];', 4),
    ],
)
def test_sized_types_round_and_wrap(text, radians):
    assert read(V3 + text + "rz(a) q[0];").body[0].params[0] == pytest.approx(radians, abs=1e-12)


def test_arithmetic_on_an_angle_input_wraps_where_that_shows():
    program = bound(read(V3 + "input angle[8] a; crz(2 * a) q[0], q[1];"), {"a": 1.5 * math.pi})
    assert program.body[0].params[0] == pytest.approx(math.pi)


def test_every_value_of_an_integer_input_is_compared():
    start = "input uint[3] n; qubit q;"
    program = read(start + "if (n == 5) x q;")
    assert same(program, read("qubit q; input uint[3] n; if (n[0] && !n[1] && n[2]) x q;"))
    assert not same(program, read(start + "if (n == 6) x q;"))
    assert not same(program, read(start))


def test_a_name_that_is_written_elsewhere_stays_constant_here():
    text = "def f(int n, qubit a) { rx(1.0 / n) a; } def g(int k) { k += 1; } int k = 4; int n = 1; n += 1; f(k, q[0]);"
    assert read(V3 + text).body[-1] == Gate("rx", (0,), (0.25,))


def result_of(text):
    program, record = read(text), 0
    for op in program.body:
        value = evaluate_value(op.value, record)
        for place, bit in enumerate(op.bits):
            record = record & ~(1 << bit) | (value >> place & 1) << bit
    return sum((record >> bit & 1) << place for place, bit in enumerate(program.result_bits))


def both_ways(variables, expression):
    constants = "".join(f"{kind} {name} = {value};" for kind, name, value in variables)
    assigned = "".join(f"{kind} {name}; {name} = {value};" for kind, name, value in variables)
    return [f"OPENQASM 3; output bit[70] r; {start} r = {expression};" for start in (constants, assigned)]


@pytest.mark.parametrize(
    ("kind", "value", "expression", "expected"),
    [
        ("uint[3]", 7, "a + 1", 8),
        ("uint[3]", 7, "a * a", 49),
        ("uint[3]", 0, "a - 1 < 0", 1),
        ("uint[64]", 0, "a - 1 < 0", 0),
        ("uint[3]", 5, "~a", 2),
        ("uint[3]", 5, "a << 1", 2),
        ("int[3]", 7, "a == -1", 1),
        ("int[3]", 7, "a == 7", 0),
        ("int[3]", -4, "a >> 1 == -2", 1),
        ("bit[3]", '"110"', "int[3](a) + 3", 1),
        ("bit[3]", '"110"', "int[3](a) == 6 && int[3](a) == -2 && int[3](a) != 14", 1),
        ("bool", "true", "a + a", 2),
    ],
)
def test_integers_are_promoted(kind, value, expression, expected):
    assert [result_of(text) for text in both_ways([(kind, "a", value)], expression)] == [expected] * 2


def test_constants_and_run_time_values_follow_the_same_rules():
    rng = random.Random(0)
    kinds = ["bool", "int", "uint", "int[1]", "int[3]", "uint[3]", "uint[5]", "int[63]", "uint[63]", "int[66]"]

    def expression(depth):
        if not depth:
            return rng.choice("ab")
        left, right = expression(depth - 1), rng.choice([expression(depth - 1), str(rng.randint(-9, 9))])
        op = rng.choice(["+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "<<", ">>"])
        right = f"uint[3]({right})" if op in ("<<", ">>") else right
        return f"{rng.choice(['', '', '-', '~', '!', rng.choice(kinds)])}(({left}) {op} ({right}))"

    for _ in range(400):
        variables = [(rng.choice(kinds), name, rng.randint(-9, 9)) for name in "ab"]
        constant, run_time = both_ways(variables, expression(rng.randint(1, 3)))
        assert result_of(constant) == result_of(run_time) == result_of(write(read(run_time), 3)), run_time


def test_a_strict_reading_wraps_as_qiskit_does():
    (assignment,) = read_text("OPENQASM 3; bit[2] c; bit r; r = c + 1 == 0;", strict=True).body
    assert evaluate_value(assignment.value, 3) == 1
    with pytest.raises(QasmUnsupported):
        read_text("OPENQASM 3; input bool b;", strict=True)
