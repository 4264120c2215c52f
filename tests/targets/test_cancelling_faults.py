"""A step that is undone by a second call still shows a fault that both calls make."""

import contextlib
import functools
import re
from dataclasses import replace

import pytest

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Verdict
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.settings import Device, Settings, Step
from qfuzz.targets.target import Target

PROGRAM = Program.of(3, [Gate("h", (0,)), Gate("cx", (0, 1)), Gate("t", (2,))])
LINE = Device(3, edges=((0, 1), (1, 2)))
LAYOUT = r"(Layout\.from_intlist\(.*?'q'\)\))"
# The compiler, the steps, and a fault as a change to the source.
CASES = [
    ("qiskit", [Step("QuantumCircuit.reverse_bits")], r"reverse_bits\(", "copy("),
    ("qiskit", [Step("QuantumCircuit.reverse_ops")], r"reverse_ops\(", "copy("),
    ("qiskit", [Step("QuantumCircuit.compose", Data(qubits=(1, 2, 0)))], r"(compose\(\w+), \[.*?\]", r"\1, None"),
    ("qiskit", [Step("QuantumCircuit.control", Data(idle_twice=True))], "ctrl_state='1'", "ctrl_state='0'"),
    (
        "qiskit",
        [Step("TrivialLayout"), Step("LayoutTransformation", Data(to_layout=(1, 2, 0)))],
        f"{LAYOUT}, {LAYOUT}",
        r"\2, \1",
    ),
    ("tket", [Step("QControlBox", Data(idle_twice=True))], r"\[True\]", "[False]"),
    ("cirq", [Step("Circuit.transform_qubits")], r"transform_qubits\(.*\)", "copy()"),
]


@pytest.fixture(scope="module")
def targets():
    with contextlib.ExitStack() as stack:
        yield functools.cache(lambda name: stack.enter_context(Target(name)))


@pytest.mark.parametrize(("name", "steps", "right", "wrong"), CASES, ids=[case[1][-1].name for case in CASES])
def test_the_fault_is_found(targets, name, steps, right, wrong):
    target = targets(name)
    settings = Settings(tuple(steps), LINE if len(steps) > 1 else None)
    recipe = target.compiler.recipe(PROGRAM, settings)
    faulty = replace(recipe, source=re.sub(right, wrong, recipe.source), problems=re.sub(right, wrong, recipe.problems))
    sound, broken = Examiner(target).open(PROGRAM).run([(settings, recipe), (settings, faulty)])
    assert sound.judgement.verdict is Verdict.PASS
    assert broken.judgement.verdict is Verdict.FAIL
    assert broken.judgement.kind in ("miscompile", "invalid-output")
