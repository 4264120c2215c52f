import json
import math

import pytest
from typer import Exit

from qfuzz.cli.equiv import Allowed, equiv
from qfuzz.files.sameness import judge, judge_readings
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Data, Gate, Program
from qfuzz.program.qasm import read_both_ways, read_text


def program(text):
    return read_text(f'OPENQASM 3; include "stdgates.inc"; {text}')


@pytest.mark.parametrize(
    ("first", "second", "options", "verdict"),
    [
        ("qubit q; h q; z q; h q;", "qubit r; rx(pi) r;", {}, "equivalent"),
        ("qubit q; x q;", "qubit[2] q; x q[0];", {}, "equivalent"),
        ("qubit q; x q;", "qubit[2] q; x q[0]; cz q[0], q[1];", {}, "different"),
        ("qubit q; x q;", "qubit[2] q; x q[0]; cz q[0], q[1];", {"ancillas": True}, "equivalent"),
        ("qubit q; x q;", "qubit[2] q; x q;", {"ancillas": True}, "different"),
        ("qubit q; z q;", "qubit q;", {"from_zero": True}, "equivalent"),
        ("qubit a; qubit b; cx a, b;", "qubit b; qubit a; cx a, b;", {}, "equivalent"),
        ("qubit q; bit c; bit d; c = measure q;", "qubit q; bit d; bit c; c = measure q;", {}, "equivalent"),
        ("qubit q; bit c; c = measure q;", "qubit q; bit[2] c; c[0] = measure q;", {}, "equivalent"),
        ("qubit q; bit c; c = measure q;", "qubit q; bit[2] c; c[0] = measure q; c[1] = measure q;", {}, "different"),
        ("qubit q; bit c; c = measure q;", "qubit q;", {}, "different"),
        ("qubit q; bool v = true; bit c; c = measure q;", "qubit q; bit[2] c; c[0] = measure q;", {}, "equivalent"),
        ("qubit q; bool v = true;", "qubit q; bit[2] c;", {}, "equivalent"),
        (
            "input float a; input float b; qubit q; rz(a) q; rx(b) q;",
            "input float b; input float a; qubit q; rz(a) q; rx(b) q;",
            {},
            "equivalent",
        ),
        ("input float a; qubit q; rz(a) q;", "input float b; qubit q; rz(b) q;", {}, "different"),
        ("input float a; qubit q; rz(sqrt(a * a)) q;", "input float a; qubit q; rz(a) q;", {}, "different"),
        ("qubit q; rz(1e-4) q;", "qubit q;", {}, "different"),
        ("qubit q; rz(1e-4) q;", "qubit q;", {"tolerance": 1e-3}, "equivalent"),
        ("qubit q; bit c; while (!c) { x q; }", "qubit q; bit c; while (!c) { z q; }", {}, "undecided"),
    ],
)
def test_verdicts_do_not_depend_on_the_order(first, second, options, verdict):
    pair = program(first), program(second)
    assert [judge(*pair, **options).verdict, judge(*pair[::-1], **options).verdict] == [verdict] * 2


def test_the_distance_and_the_witness():
    result = judge(
        program("qubit[2] q; cx q[0], q[1];"), program("qubit[2] q; x q[1]; negctrl @ x q[0], q[1]; x q[0];")
    )
    assert result.as_json()["witness"]["qubits"] == ["q[0]", "q[1]"]
    assert result.witness.distance > 1
    small = judge(program("qubit q; rx(0.01) q;"), program("qubit q;"))
    assert small.distance == pytest.approx(0.005, rel=0.2)


def test_a_domain_on_either_side_binds_both():
    prepared = Program.of(1, [Gate("state_preparation", (0,), data=Data(amplitudes=(0.6 + 0j, 0.8 + 0j)))])
    for angle, verdict in [(2 * math.acos(0.6), "equivalent"), (1.0, "different")]:
        turned = program(f"qubit q; z q; ry({angle}) q;")
        for result in (judge(prepared, turned), judge(turned, prepared)):
            assert result.verdict == verdict
            assert "q[0] in |0>" in result.notes[0]


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("pow(0.25) @ p(a) q;", "p(a / 4) q;", "different"),
        ("rz(a / 1e9) q;", "", "different"),
        ("rz(a * 1.00000001) q;", "rz(a) q;", "different"),
        ("rz(a / 3) q; rz(2 * a / 3) q;", "rz(a) q;", "equivalent"),
        ("rz(a * a * a) q; rz(sin(a)) q;", "rz(sin(a) + a ** 3) q;", "equivalent"),
        ("for int i in [1:3] rz(a / i) q;", "rz(11 * a / 6) q;", "equivalent"),
        ("rz(sqrt(a)) q; rz(sqrt(a)) q;", "rz(2 * sqrt(a)) q;", "undecided"),
        ("rz(sqrt(a)) q;", "rz(sqrt(a)) q;", "equivalent"),
        ("rz(exp(-1e6 * (a - 5) * (a - 5))) q;", "", "undecided"),
    ],
)
def test_symbols_stand_for_any_number(first, second, verdict):
    assert judge(*(program(f"input float a; qubit q; {text}") for text in (first, second))).verdict == verdict


def test_output_variables_are_compared():
    start = "output bool flag; qubit q; bit c; c = measure q; flag ="
    assert judge(program(f"{start} c == 1;"), program(f"{start} c == 0;")).verdict == "different"
    assert judge(program(f"{start} c == 1;"), program(f"{start} c != 0;")).verdict == "equivalent"


@pytest.mark.parametrize(
    ("second", "verdict"),
    [("ch q[0], q[1];", "undecided"), ("cz q[0], q[1];", "different"), ("ctrl @ g q[0], q[1];", "equivalent")],
)
def test_a_verdict_must_hold_under_both_conventions_for_u(tmp_path, second, verdict):
    start = 'OPENQASM 3; include "stdgates.inc"; qubit[2] q; gate g a { U(pi / 2, 0, pi) a; }'
    for name, text in (("a", "ctrl @ g q[0], q[1];"), ("b", second)):
        (tmp_path / name).write_text(f"{start} {text}")
    result = judge_readings(read_both_ways(tmp_path / "a"), read_both_ways(tmp_path / "b"))
    assert result.verdict == verdict
    assert ("phase of U" in (result.reason or "")) == (verdict == "undecided")


def test_the_command_says_what_is_proved(tmp_path, capsys):
    # No method proves that gates this wide commute.
    wide = [f"ctrl(11) @ x {', '.join(f'q[{qubit}]' for qubit in range(11))}, q[{target}];" for target in (11, 12)]
    for name, gates in (("a", wide), ("b", wide[::-1])):
        (tmp_path / name).write_text(f'OPENQASM 3; include "stdgates.inc"; qubit[30] q; x q; {" ".join(gates)}')

    def run(second, **options):
        with pytest.raises(Exit) as stop:
            equiv(tmp_path / "a", tmp_path / second, as_json=True, **options)
        printed = json.loads(capsys.readouterr().out)
        return stop.value.exit_code, printed["verdict"], printed["proved"], printed["method"]

    assert run("a") == (0, "equivalent", True, "same operations")
    assert run("b") == (3, "undecided", False, "product states")
    assert run("b", allow=Allowed.SAMPLED) == (0, "equivalent", False, "product states")


def run_equiv(tmp_path, capsys, first, second, **options):
    for name, text in (("a.qasm", first), ("b.qasm", second)):
        (tmp_path / name).write_text(f'OPENQASM 3; include "stdgates.inc"; {text}')
    with pytest.raises(Exit) as stop:
        equiv(tmp_path / "a.qasm", tmp_path / "b.qasm", **options)
    return stop.value.exit_code, capsys.readouterr().out


BELL = "qubit[2] q; ry(0.4) q[0]; cx q[0], q[1];"
MEASURED = f"{BELL} bit[2] c; c = measure q;"
ON_HARDWARE = "bit[2] c; ry(0.4) $5; cx $5, $2; c[0] = measure $5; c[1] = measure $2;"


@pytest.mark.parametrize(
    ("first", "second", "options", "status"),
    [
        (MEASURED, ON_HARDWARE, {}, 1),
        (MEASURED, ON_HARDWARE, {"initial": "5,2"}, 0),
        (MEASURED, ON_HARDWARE, {"initial": "[$5, $2]"}, 0),
        (MEASURED, ON_HARDWARE, {"initial": "2,5"}, 1),
        (MEASURED, ON_HARDWARE, {"distribution": True, "from_zero": True}, 0),
        (MEASURED, ON_HARDWARE, {"distribution": True}, 1),
        (ON_HARDWARE, MEASURED, {"initial": "1,0"}, 0),
        (BELL, "ry(0.4) $3; cx $3, $1; swap $1, $0;", {"initial": "3,1", "final": "3,0"}, 0),
        (BELL, "ry(0.4) $3; cx $3, $1; swap $1, $0;", {"initial": "3,1"}, 1),
        (BELL, "ry(0.4) $3; cx $3, $1; x $0;", {"initial": "3,1"}, 1),
        (BELL, BELL, {"final": "1,0"}, 1),
        ("qubit q; rz(1) q;", "qubit q; p(1) q;", {}, 0),
        ("qubit q; rz(1) q;", "qubit q; p(1) q;", {"phase": True}, 1),
        ("qubit q; rz(1) q;", "qubit q; p(1) q; gphase(-0.5);", {"phase": True}, 0),
        ("qubit[40] q; h q; rz(1) q[3];", "qubit[40] q; h q; p(1) q[3];", {"phase": True}, 1),
        ("qubit q; U(1, 0, 0) q;", "qubit q; ry(1) q;", {"phase": True}, 3),
    ],
)
def test_layouts_results_and_phases(tmp_path, capsys, first, second, options, status):
    assert run_equiv(tmp_path, capsys, first, second, **options)[0] == status


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"initial": "0"}, "lists 1 qubits"),
        ({"initial": "0,1", "final": "1,1"}, "twice"),
        ({"final": "0,-1"}, "not a list"),
        ({"initial": ""}, "not a list"),
        ({"distribution": True}, "neither program measures"),
        ({"distribution": True, "phase": True}, "exclude each other"),
    ],
)
def test_options_that_do_not_fit_are_refused(tmp_path, capsys, options, cause):
    with pytest.raises(UsageError, match=cause):
        run_equiv(tmp_path, capsys, BELL, BELL, **options)


def test_a_wide_difference_has_a_place_and_a_witness(tmp_path, capsys):
    chain = "qubit[40] q; ry(0.7) q; for int i in [0:38] {{ crx(0.9) q[i], q[i + 1]; }} {} ry(0.3) q;"
    status, text = run_equiv(tmp_path, capsys, chain.format("cz q[20], q[22];"), chain.format(""), as_json=True)
    answer = json.loads(text)
    assert status == 1 and answer["place"].startswith("near q[20], q[22], at or before operation 80")
    assert answer["witness"]["observable"].strip("I")


@pytest.mark.parametrize(
    ("other", "options", "verdict"),
    [
        ("input bool n; qubit q; bit c; x q; if (!n) x q;", {}, "equivalent"),
        ("input bool n; qubit q; bit c; if (!n) x q;", {"distribution": True}, "different"),
        ("input bool n; qubit q; bit c; if (!n) x q;", {"distribution": True, "from_zero": True}, "undecided"),
        ("input bool m; qubit q; bit c; if (m) x q;", {}, "undecided"),
        ("input bool n; input bool unused; qubit q; bit c; if (n) x q;", {}, "undecided"),
        ("input bool n; qubit q; qubit idle; bit c; if (n) x q;", {"ancillas": True}, "undecided"),
    ],
)
def test_integer_inputs_give_no_wrong_verdict(tmp_path, other, options, verdict):
    sides = []
    for body in ("input bool n; qubit q; bit c; if (n) x q;", other):
        (path := tmp_path / "side.qasm").write_text(f'OPENQASM 3; include "stdgates.inc"; {body} c = measure q;')
        sides.append(read_both_ways(path))
    assert judge_readings(*sides, **options).verdict == verdict
