"""Circuits that scripts and QPY files leave, against Qiskit's own matrices for them."""

import io

import numpy as np
import pytest
from qiskit import qpy
from qiskit.quantum_info import Operator

from qfuzz.oracles.reference import unitary_of
from qfuzz.program import codec
from qfuzz.program.form import Call, For, If, Register
from qfuzz.program.validate import InvalidProgram
from qfuzz.program.walk import bound
from qfuzz.sandbox.harvester import Harvester
from qfuzz.sandbox.vetting import vetted

HEAD = """from qiskit.circuit import *; from qiskit.circuit.library import *; from qiskit.quantum_info import *
qc = QuantumCircuit(3); a, b, v = Parameter("α"), Parameter("b"), ParameterVector("v", 2)
"""
BIND = "qc.assign_parameters([0.7], inplace=True)"
INNER = "s = QuantumCircuit(2, name='inner'); s.rx(v[1] * 2, 0); s.cx(0, 1); s.global_phase = 0.3\n"


@pytest.fixture(scope="module")
def harvester():
    with Harvester(sandboxed=False) as harvester:
        yield harvester


@pytest.mark.parametrize(
    "body",
    [
        "qc.rx(-(a**2) + (-b) ** 2 - (a - b) / (b * a), 0); qc.rz(a.sin().abs() * v[0].exp(), 1); qc.global_phase = a",
        "qc.cu(a, 0.2, 0.3, 0.4, 2, 0); qc.cu(0.1, 0.2, 0.3, 0.4, 1, 0, ctrl_state=0); qc.ccx(2, 0, 1, ctrl_state=1)",
        "qc.append(CUGate(0.1, 0.2, 0.3, 0.4).control(1, annotated=False), [1, 2, 0])",
        "qc.mcp(a, [2, 0], 1); qc.append(RYGate(b).control(2, ctrl_state=2, annotated=True), [1, 2, 0])",
        INNER + "qc.append(s.to_gate(), [2, 0]); qc.append(s.to_gate().control(1, annotated=False), [1, 2, 0]); del s",
        INNER + "qc.append(s.to_gate().control(1, annotated=False), [1, 2, 0]); del s\n" + BIND,
        INNER + "qc.append(s.to_gate().control(1, annotated=True), [1, 2, 0]); del s\n" + BIND,
        "qc.append(PauliProductRotationGate(Pauli('ZXI'), 0.4), [1, 2, 0])",
        "qc.append(QFTGate(3), [1, 2, 0]); qc.append(PermutationGate([1, 2, 0]), [0, 1, 2])",
        "qc.unitary(random_unitary(4, seed=1), [2, 0]); qc.append(QFTGate(2).control(1, annotated=True), [1, 2, 0])",
        "qc.append(PauliEvolutionGate(SparsePauliOp(['XZ', 'ZX'], [1, 0.5]), a), [2, 0])",
        "qc.append(SGate().power(3, True).inverse(annotated=True), [1]); qc.h(0); qc.prepare_state([0.6, 0.8], 0)",
        "g = Gate('h', 1, []); g.definition = QuantumCircuit(1); g.definition.t(0); qc.append(g, [1])",
    ],
)
def test_the_meaning_is_qiskits(harvester, body):
    harvest = harvester.harvest(HEAD + body)
    assert (harvest.error, harvest.skipped, harvest.names) == (None, [], ["qc"])
    (program,), names = harvest.programs, {}
    exec(HEAD + body, names)
    values = dict(program.bindings[0]) if program.bindings else {}
    expected = Operator(names["qc"].assign_parameters(values)).reverse_qargs().data
    assert np.allclose(unitary_of(bound(program, values)), expected)


def test_registers_names_and_control_flow_are_kept(harvester):
    source = """
qc = QuantumCircuit(QuantumRegister(2, "data"), [Qubit()], ClassicalRegister(1, "flag"))
qc.append(s.to_gate(), [0, 2]); qc.measure(0, 0); del s
with qc.if_test((0, 1)): qc.x(1)
with qc.for_loop(range(3), b): qc.rx(b, 0)
qc.add_var("count", 5)
"""
    (program,) = harvester.harvest(HEAD + INNER + source).programs
    assert program.qregs == (Register("data", 2), Register("q", 1, "loose"))
    assert program.cregs == (Register("flag", 1), Register("count", 3, "uint"))
    call, _, branch, loop, _ = program.body
    assert (type(call), call.definition.name, type(branch), type(loop), loop.variable) == (Call, "inner", If, For, "b")
    assert list(program.bindings[0]) == ["v[1]"]


def test_circuits_are_found_in_containers_and_functions(harvester):
    make = HEAD + "def make(n):\n    c = QuantumCircuit(n)\n    c.h(0)\n    return c\ndel qc\n"
    assert harvester.harvest(make + "all = {'k': [make(1), make(2)]}").names == ["all['k'][0]", "all['k'][1]"]
    assert harvester.harvest(make + "if __name__ == '__main__': make(2); raise SystemExit").names == ["line 4"]


def test_an_error_has_its_line_and_leaves_what_was_built(harvester):
    harvest = harvester.harvest(HEAD + "qc.h(0)\nqc.cx(1, 1)\nqc.x(0)")
    assert (harvest.error.partition(":")[0], harvest.error_line, len(harvest.programs[0].body)) == (
        "CircuitError",
        4,
        1,
    )
    assert harvester.harvest("x = 1\ny = (").error_line == 2


def test_qpy(harvester):
    names, file = {}, io.BytesIO()
    exec(HEAD + "qc.rx(a + 1, 2)", names)
    qpy.dump(names["qc"], file)
    assert harvester.harvest_qpy(file.getvalue()).programs[0].body[0].qubits == (2,)
    assert "cannot load it as QPY" in harvester.harvest_qpy(file.getvalue()[:40]).error


OPAQUE = HEAD + "qc.append(Gate('mystery', 1, []), [0])\n"
PLANT = "from qiskit.transpiler import PassManager\nexec('def run(*args, **more): {}')\nPassManager.run = run\n"


def test_a_refusal_or_a_scripts_own_mistake_is_no_crash(harvester):
    for source, reason in [(OPAQUE, "mystery"), (HEAD + "qc.rx(float('nan'), 0)", "finite")]:
        harvest = harvester.harvest(source)
        assert (harvest.programs, harvest.crashes, harvest.error) == ([], [], None)
        assert reason in harvest.skipped[0]


@pytest.mark.parametrize(("fault", "expected"), [("[][1]", "IndexError"), ("import os; os.abort()", "SIGABRT")])
def test_a_planted_crash_is_reported_with_the_drawing(harvester, fault, expected):
    (crash,) = harvester.harvest(OPAQUE + PLANT.format(fault)).crashes
    assert expected in crash
    assert "optimization_level=0" in crash
    assert "mystery" in crash.lower()


def wrapped(op, name="q"):
    return {"is": "program", "qregs": [{"is": "register", "name": name, "size": 1}], "cregs": [], "body": [op]}


@pytest.mark.parametrize(
    "value",
    [
        wrapped(["h", [0]], name="q'); f('"),
        wrapped(["h", [0.0]]),
        wrapped(["h", [1]]),
        wrapped(["f()", [0]]),
        wrapped(["rx", [0], [float("inf")]]),
        wrapped(["rx", [0], [{"is": "arith", "op": "f", "args": [1.0]}]]),
        wrapped(["rx", [0], [{"is": "symbol", "name": "f()"}]]),
        wrapped({"is": "delay", "qubits": [0], "duration": 1.0, "unit": "f"}),
        wrapped({"is": "gate", "name": "h", "qubits": [0], "data": {"is": "data", "items": {"key": "f()"}}}),
        wrapped({"is": "gate", "name": "unitary", "qubits": [0], "data": {"is": "data", "items": {"matrix": "abcd"}}}),
        wrapped({"is": "symbol", "name": "a"}),
        {**wrapped(["h", [0]]), "qregs": [{"is": "register", "name": "q", "size": 10**9}]},
        [],
    ],
)
def test_vetting_refuses(value):
    assert codec.encode(vetted(wrapped(["h", [0]]))) == wrapped(["h", [0]])
    with pytest.raises(InvalidProgram):
        vetted(value)
