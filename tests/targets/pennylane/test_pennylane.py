"""Importing PennyLane takes seconds, so these tests share this process's copy, and start no host."""

import functools
import random
import subprocess
import sys
from math import pi

import pytest

import qfuzz
from qfuzz.api.sdks import adapter_of
from qfuzz.generators.objects import RECIPES
from qfuzz.oracles.claims import judge_meaning, outputs_in
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Bits, Control, Data, Gate, If, Logic, Measure, Power, Program, Reset
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT
from qfuzz.targets.host.answers import Traced, Unchanged, UnreadableOutput
from qfuzz.targets.host.session import Session
from qfuzz.targets.pennylane.compiler import PennyLane
from qfuzz.targets.pennylane.gates import SPELLINGS
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.target import host_info
from qfuzz.targets.watching.calls import read_calls
from qfuzz.watch.judging import Judge
from qfuzz.watch.script import watching_environment

qml = pytest.importorskip("pennylane", reason="PennyLane is not installed; it comes with the dev extra")


@functools.cache
def opened():
    session = Session(adapter_of("pennylane"))
    return session, PennyLane(host_info(session.describe()))


def run(program, recipe=None):
    session, compiler = opened()
    parts = {key: getattr(recipe, key) for key in ("source", "layout", "problems", "guard")} if recipe else {}
    return session.compile(compiler.render(program), [], **parts, **({"results": ()} if recipe else {}))


def judged(program, answer):
    assert outputs_in(answer, program), (program.body, answer)
    return judge_meaning(program, outputs_in(answer, program)[0], EXACT, program)


def every_spelling():
    for name, spellings in SPELLINGS.items():
        for style in range(len(spellings)):
            if name in GATES:
                width, data = GATES[name].num_qubits, {}
                params = (pi, 0.25) if name == "iswappow" else (0.3, 0.7, 1.1)[: len(GATES[name].params)]
            else:
                width = next(width for width in RECIPES[name].widths if width >= 3)
                data, params = RECIPES[name].data(random.Random(1), width), (0.3,) * LIBRARY[name].num_params
            yield Program.of(max(width, 1), [Gate(name, tuple(range(width)), params, data=Data(data), style=style)])


def test_every_spelling_means_its_gate():
    wrong = [program.body for program in every_spelling() if judged(program, run(program)).verdict is not Verdict.PASS]
    assert wrong == []


def test_conditions_inverted_results_and_rewritten_bits_read_back():
    odd = Logic("^", (Bits((0,)), Bits((1,))))
    body = [
        *(Gate("ry", (qubit,), (1.0 + qubit,)) for qubit in range(3)),
        Measure((0, 1), (0, 1), inverted=(1,)),
        Reset((1,)),
        If(odd, (Gate("h", (1,)), If(Logic("<", (Bits((0, 1)), 2)), (Gate("x", (2,)),))), (Gate("s", (2,)),)),
        Measure((2,), (0,)),
    ]
    program = Program.of(3, body, 3)
    assert judged(program, run(program)).verdict is Verdict.PASS


@pytest.mark.parametrize("style", [4, 5, 6, 7])
def test_a_decomposition_gives_its_work_wires_back(style):
    program = Program.of(6, [Gate("x", (0, 1, 2, 3), modifiers=(Control((1, 0, 1)),), style=style)])
    answer = run(program, opened()[1].recipe(program, Settings((Step("decompose"),))))
    assert "work_wires" in opened()[1].render(program) and (answer.qubits > 6) == (style > 5)
    assert judged(program, answer).verdict is Verdict.PASS


def test_a_root_is_judged_only_where_pennylane_gives_it_one_meaning():
    def root(angle):
        return run(Program.of(1, [Gate("p", (0,), (angle,), (Power(0.5),))]))

    assert isinstance(root(4.0), UnreadableOutput) and not isinstance(root(1.0), UnreadableOutput)


def test_a_root_of_an_evolution_is_read_back():
    roots = [Gate("ryy", (0, 1), (0.3,), (Power(0.5),), style=style) for style in range(40)]
    sources = {opened()[1].render(program := Program.of(2, [root])): program for root in roots}
    evolution = next(one for source, one in sources.items() if "qml.evolve(" in source and "lazy=" not in source)
    assert judged(evolution, run(evolution)).verdict is Verdict.PASS


def test_a_step_is_not_given_what_pennylane_promises_nothing_for():
    compiler, exponential = opened()[1], Program.of(1, [Gate("rx", (0,), (0.3,), style=3)])
    assert "qml.exp(" in compiler.render(exponential)
    assert run(exponential, compiler.recipe(exponential, Settings((Step("generator"),)))) == Unchanged()
    with pytest.raises(Declined, match="work wires"):
        compiler.recipe(Program.of(4, [Gate("c3x", (0, 1, 2, 3), style=6)]), Settings((Step("to_openqasm"),)))


def test_compile_is_traced_to_the_transform_that_goes_wrong(monkeypatch):
    dropping = qml.transform(lambda tape: ([tape.copy(operations=tape.operations[1:])], lambda results: results[0]))
    monkeypatch.setattr(qml.transforms, "merge_rotations", dropping)
    program = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
    answer = run(program, opened()[1].traced(program, Settings((Step("compile"),))))
    assert isinstance(answer, Traced)
    wrong = [one.name for one in answer.snapshots if judged(program, one.circuit).kind is Kind.MISCOMPILE]
    assert wrong == ["merge_rotations", "remove_barrier"]


def test_assert_equivalent_follows_routing_and_work_wires():
    tape = qml.tape.QuantumScript([qml.H(0), qml.CNOT([0, 2]), qml.T(1)], [qml.probs(wires=[0, 1, 2])])
    [routed], _ = qml.transforms.transpile(tape, [(0, 1), (1, 2)])
    qfuzz.assert_equivalent(tape, routed)
    with pytest.raises(qfuzz.NotEquivalent):
        qfuzz.assert_equivalent(tape, routed.copy(measurements=tape.measurements))
    adder = qml.tape.QuantumScript([qml.SemiAdder([0, 1], [2, 3], [4])])
    [opened_up], _ = qml.transforms.decompose(adder, gate_set={"RX", "RY", "RZ", "CNOT", "GlobalPhase"})
    qfuzz.assert_equivalent(adder, opened_up)


SCRIPT = """
import pennylane as qml

@qml.transform
def drops_s(tape):
    return [tape.copy(operations=[op for op in tape.operations if op.name != "S"])], lambda results: results[0]

@drops_s
@qml.compile
@qml.qnode(qml.device("default.qubit"))
def circuit(angle):
    qml.H(0), qml.S(0), qml.RX(angle, 1), qml.RX(angle, 1), qml.CNOT([0, 1])
    return qml.expval(qml.Z(1) @ qml.Z(0))

print(round(float(qml.grad(circuit)(qml.numpy.array(0.3))), 3))
"""


def test_a_watched_qnode_has_each_transform_judged_and_keeps_its_gradient(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = watching_environment({}, str(tmp_path))
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment, text=True)
    judge = Judge("")
    verdicts = {call.name: judge(call).judgement.verdict for call in read_calls(tmp_path)}
    assert printed == "-1.129\n"
    assert verdicts.pop("script:drops_s") is Verdict.FAIL
    assert set(verdicts.values()) == {Verdict.PASS} and {"compile", "merge_rotations"} <= verdicts.keys()
