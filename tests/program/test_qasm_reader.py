import math

import pytest

from qfuzz.oracles.equivalence import compare
from qfuzz.program.expressions import equals, evaluate_value
from qfuzz.program.form import (
    Arith,
    Assign,
    Barrier,
    Box,
    Call,
    Control,
    Delay,
    For,
    Gate,
    If,
    Inverse,
    Measure,
    Power,
    Reset,
    Symbol,
)
from qfuzz.program.qasm import QasmError, QasmUnsupported, read_text
from qfuzz.program.validate import validate

V2 = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[3];\ncreg c[3];\n'
V3 = 'OPENQASM 3.0;\ninclude "stdgates.inc";\nqubit[3] q;\nbit[3] c;\n'
HQS = 'OPENQASM 2.0;\ninclude "hqslib1.inc";\nqreg q[3];\ncreg c[3];\n'


def read(text, **options):
    program = read_text(text, **options)
    validate(program)
    return program


@pytest.mark.parametrize(
    ("header", "expression", "value"),
    [
        (V2, "1/2", 0.5),
        (V3, "1/2", 0),
        (V3, "1/2.", 0.5),
        (V2, "-2^2", -4),
        (V2, "2^3^2", 512),
        (V2, "2*3^2-1-1", 16),
        (V2, "2^-1", 0.5),
        (V2, "ln(exp(2))+sqrt(4)*cos(pi)+1.e-1", 0.1),
        (V3, "2^3", 1),
        (V3, "-2**2 + 7 % 4 + 0x10 + 0b11 + 1_0", 28),
        (V3, "τ/4 - arcsin(1) + log(euler)", 1),
        (V3, "2us / 500ns", 4),
        (V2, "+".join(["1"] * 5000), 5000),
    ],
    ids=lambda value: str(value)[:12],
)
def test_angle_expressions(header, expression, value):
    assert read(f"{header}rx({expression}) q[0];").body[0].params[0] == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (V2 + "qreg r[1]; cx r[0], q;", [Gate("cx", (3, target)) for target in range(3)]),
        (V2 + "barrier q, q[1]; reset q[2];", [Barrier((0, 1, 2)), Reset((2,))]),
        (V2 + "if (c == 1) measure q -> c;", [If(equals((0, 1, 2), 1), (Measure((k,), (k,)),)) for k in range(3)]),
        (V2 + "opaque delay(t) a; delay(3.0) q[1];", [Delay((1,), 3.0)]),
        (V2 + "qreg input[1]; u0(1) input;", [Gate("id", (3,))]),
        (HQS + "U1q(1, 2) q[0]; ZZ q[0], q[1];", [Gate("r", (0,), (1.0, 2.0)), Gate("zzmax", (0, 1))]),
        (V3 + "let a = q[2:-1:1] ++ q[{0}]; x a[0]; y a[-1];", [Gate("x", (2,)), Gate("y", (0,))]),
        (V3 + "c[1:2] = measure q[:1];", [Measure((0,), (1,)), Measure((1,), (2,))]),
        (V3 + "negctrl(2) @ inv @ pow(0.5) @ x q[0], q[1], q[2];",
         [Gate("x", (0, 1, 2), (), (Control((0, 0)), Inverse(), Power(0.5)))]),
        (V3 + "ctrl @ gphase(1) q[1];", [Gate("gphase", (1,), (1.0,), (Control(),))]),
        (V3 + "box[9ns] { delay[2 * 1.5µs] q[0]; }", [Box((Delay((0,), 3.0, "us"),))]),
        (V3 + "for int i in [4:-2:1] rx(i) q[0];", [For((4, 2), (Gate("rx", (0,), (Symbol("i"),)),), "i")]),
        (V3 + "for int i in {3} rx((i + 2) / 2) q[0];", [Gate("rx", (0,), (2.0,))]),
        (V3 + "int n = 2; for uint i in [0:n] if (i > 0) cx q[i-1], q[i];", [Gate("cx", (0, 1)), Gate("cx", (1, 2))]),
        (V3 + "float a = 1; for int i in [0:1] { a *= 2; rx(a) q[0]; }", [Gate("rx", (0,), (a,)) for a in (2.0, 4.0)]),
        (V3 + "#pragma any thing\n@note (\nx q[0];", [Gate("x", (0,))]),
        ("x $3; cx $0, $3;", [Gate("x", (3,)), Gate("cx", (0, 3))]),
    ],
)  # fmt: skip
def test_statements(text, expected):
    assert list(read(text).body) == expected


def test_inputs_keep_their_order_and_get_generic_values():
    program = read(V3 + "input float b; input angle[8] a; rx(2 * a) q[0];")
    assert [list(values) for values in program.bindings] == [["b", "a"]] * 2
    assert len({value for values in program.bindings for value in values.values()}) == 4
    assert program.body[0].params == (Arith("*", (2.0, Symbol("a"))),)


def test_a_files_own_gate_wins():
    (call,) = read(V2 + "gate h a { x a; } h q[0];").body
    assert isinstance(call, Call) and call.definition.body == (Gate("x", (0,)),)


def signed(value):
    return value - 8 * (value > 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (V3 + "c = ~c + 1;", lambda c: -c % 8),
        (V3 + "c = (c << 1) >> 2;", lambda c: c >> 1 & 1),
        (V3 + "c = bit[3]((uint[8](c) << 1) >> 2);", lambda c: c >> 1),
        (V3 + "c = c[c & 1];", lambda c: c >> (c & 1) & 1),
        (V3 + "c[c & 1] = false;", lambda c: c & ~(1 << (c & 1))),
        (V3 + "c = int[3](c) < -1;", lambda c: signed(c) < -1),
        (V3 + "c = int[8](int[3](c)) == -2;", lambda c: c == 6),
        (V3 + 'c = c[0] && !c[1] || c == "110";', lambda c: c in (1, 5, 6)),
        (HQS + "c = (c + 7) >> 1;", lambda c: (c + 7) >> 1),
        (HQS + "c = c[0] ^ (~ c[2]);", lambda c: (c ^ ~c >> 2) & 1),
    ],
)
def test_classical_expressions(text, expected):
    (assignment,) = read(text).body
    assert isinstance(assignment, Assign)
    assert [evaluate_value(assignment.value, c) for c in range(8)] == [expected(c) for c in range(8)]


@pytest.mark.parametrize(
    ("rich", "plain"),
    [
        (
            "switch (c) { case 1, 2 { x q[0]; } default { z q[1]; } }",
            "if (c == 1) x q[0]; else if (c == 2) x q[0]; else z q[1];",
        ),
        ("switch (c) { case 1: case 2: { x q[0]; } break; }", "if (c == 1) x q[0]; if (c == 2) x q[0];"),
        (
            "for int i in [0:2] { if (c[i]) break; x q[i]; }",
            "if (!c[0]) { x q[0]; if (!c[1]) { x q[1]; if (!c[2]) x q[2]; } }",
        ),
        ("for int i in [0:1] { if (c[i]) continue; x q[i]; }", "if (!c[0]) x q[0]; if (!c[1]) x q[1];"),
        ("int k = 0; while (k < 3) { t q[0]; k += 1; }", "s q[0]; t q[0];"),
        (
            "def m(float a, qubit r) -> bit { rx(a) r; return measure r; } c[0] = m(1, q[1]); c[1] = m(2, q[2]);",
            "rx(1) q[1]; c[0] = measure q[1]; rx(2) q[2]; c[1] = measure q[2];",
        ),
    ],
)
def test_control_flow_means_what_its_plain_form_does(rich, plain):
    start = V3 + "h q; c = measure q; ry(1) q;"
    assert compare(read(start + plain), read(start + rich)).distance < 1e-9
    assert compare(read(start), read(start + rich)).distance > 0.01


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (V2 + "foo q[0];", "'foo' is not defined"),
        (V2 + "x q[3];", "outside 'q'"),
        (V2 + "x q[0]\nx q[1];", "expected ';'"),
        (V2 + "cx q[0], q[0];", "same qubit twice"),
        (V2 + "qreg r[2]; cx q, r;", "different sizes"),
        (V2 + "rx q[0];", "takes 1 parameter"),
        (V2 + "rx(1/0) q[0];", "no finite value"),
        (V2 + "measure q -> c[0];", "3 qubits into 1"),
        (V2 + "x c[0];", "not a qubit"),
        (V2 + "qreg q[1];", "already declared"),
        (V2 + "gate g a { g a; }", "'g' is not defined"),
        (V2 + "gate g a { x q[0]; }", "not visible"),
        (V3 + "/* open\n\n", "never closed"),
        (V3 + "break;", "outside a loop"),
        (V3 + "const int n = 1; n = 2;", "cannot assign"),
        (V3 + "x q[0]; \x00", "expected a statement"),
    ],
)
def test_bad_text_gets_its_name_line_and_cause(text, cause):
    with pytest.raises(QasmError) as caught:
        read_text(text, name="bad.qasm")
    assert type(caught.value) is QasmError
    assert str(caught.value).startswith("bad.qasm:5: ") and cause in caught.value.cause


@pytest.mark.parametrize(
    "text",
    [
        V2 + "gate g a { reset a; } g q[0];",
        V2 + "gate h a { x a; }",
        V2 + "gate g(pi) a { rx(pi) a; }",
        V2 + "qreg Upper[1];",
        V2 + "creg x[1];",
        V2 + "ecr q[0], q[1];",
        V3 + "input float tau;",
        V3 + "gate q a { }",
        V3 + "gate g(a) { }",
        "qreg q[1]; U(0, 0, 0) q;",
    ],
)
def test_only_a_strict_reading_refuses(text):
    read(text)
    with pytest.raises(QasmError) as caught:
        read_text(text, strict=True)
    assert type(caught.value) is QasmError


def doubling(count):
    return "gate g0 a { x a; }" + "".join(f"gate g{k + 1} a {{ g{k} a; g{k} a; }}" for k in range(count))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extern f(bit) -> bit;", "'extern'"),
        ("array[int, 2] a;", "'array'"),
        ("input int n;", "16 bits of integer inputs"),
        ("x q[uint(c)];", "run-time value as an index"),
        ('include "other.inc";', "no folder"),
        ("qreg r[999999999];", "limit of 100,000"),
        ("x $999999999;", "limit of 100,000"),
        (doubling(60), "expanded"),
        ("gate g a { x a; } pow(1e18) @ g q[0];", "expanded"),
        ("gate g0 a { }" + "".join(f"gate g{k + 1} a {{ g{k} a; }}" for k in range(200)), "levels of gate"),
        ("for int i in [0:10**30] x q[0];", "values in a range"),
        ("for int i in [0:9999] for int j in [0:9999] x q[0];", "expanded"),
        ("for int i in [0:999999] x q[i % 3];", "unrolled"),
        ("def f() { f(); } f();", "nesting"),
        ("rx(" + "(" * 5000 + "1" + ")" * 5000 + ") q[0];", "nesting"),
        ("if (c[0]) " * 5000 + "x q[0];", "nesting"),
        ("angle[9999] a = 1;", "bits in an angle"),
        ("c = c" + " + c" * 1000 + " + undeclared;", "levels in an expression"),
        ("rx(9**9**9) q[0];", "bits in an integer"),
        ("input float a; float b = a;" + "b = b * b;" * 60, "terms in an expression"),
        ("let a0 = q;" + "".join(f"let a{k + 1} = a{k} ++ a{k};" for k in range(60)), "operations"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_held_is_named(text, cause):
    with pytest.raises(QasmUnsupported) as caught:
        read_text(V3 + text)
    assert caught.value.line == 5 and cause in caught.value.cause


def test_large_programs_within_the_limits_load():
    program = read_text(V3 + "qubit[5000] r; h r;" + doubling(20) + "g20 q[0]; rz(pi) r[-1];")
    assert program.body[-1] == Gate("rz", (5002,), (math.pi,))


def test_a_gate_named_pragma_is_refused_for_its_keyword():
    with pytest.raises(QasmError, match="expected a name, found the keyword 'pragma'"):
        read_text("OPENQASM 3; gate pragma a { }", strict=True)
