"""The laws and the census of Cirq and TKET, on the real compilers with faults planted in them."""

import contextlib
import json
import random
import re
import textwrap
from dataclasses import replace

import pytest

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Gate, Program
from qfuzz.targets.cirq.compiler import Cirq
from qfuzz.targets.cirq.laws import terms
from qfuzz.targets.cirq.laws.table import CirqLaws
from qfuzz.targets.compiler import Declined
from qfuzz.targets.laws.inputs import Scope
from qfuzz.targets.laws.stored import law_settings
from qfuzz.targets.settings import Case, decode_case, encode_case
from qfuzz.targets.target import Target
from qfuzz.targets.tket.compiler import Tket
from qfuzz.targets.tket.laws.gates import MATRICES
from qfuzz.targets.tket.laws.table import TketLaws

PROGRAM = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
TABLES = {"cirq": CirqLaws, "tket": TketLaws}


@pytest.fixture(scope="module")
def targets():
    with Target("cirq", extras=[CirqLaws]) as cirq, Target("tket", extras=[TketLaws]) as tket:
        yield {"cirq": cirq, "tket": tket}


def judgements(target, name, count, fault=""):
    law, examination = TABLES[target.compiler.name](target.compiler).steps[name], Examiner(target, 20).open(PROGRAM)
    for seed in range(count):
        with contextlib.suppress(Declined):
            settings = law_settings(name, law.draw(random.Random(seed), Scope(target.compiler, depth=seed % 2)))
            assert decode_case(json.loads(json.dumps(encode_case(Case(PROGRAM, settings))))).settings == settings
            recipe = target.compiler.recipe(PROGRAM, settings)
            if fault:
                patched = f"from unittest.mock import patch\nwith patch.object({fault}):\n"
                recipe = replace(recipe, source=patched + textwrap.indent(recipe.source, "    "))
            yield from filter(None, (result.judgement for result in examination.run([(settings, recipe)])))


@pytest.mark.parametrize("compiler", TABLES)
def test_pi_is_the_number_that_a_reproducer_imports(targets, compiler):
    assert targets[compiler].value_of("", "type(pi).__name__") == "float"


@pytest.mark.parametrize("compiler", TABLES)
def test_every_law_has_a_name_of_its_own_and_can_be_judged(targets, compiler):
    target = targets[compiler]
    laws = TABLES[compiler](target.compiler)
    assert len(laws.steps) == sum(map(len, laws.groups.values()))
    assert not laws.steps.keys() & target.compiler.subjects.keys()
    for name in laws.steps:
        judgement = next(judgements(target, name, 60))
        assert judgement.verdict is not Verdict.ERROR, (name, judgement.message)


@pytest.mark.parametrize(
    ("compiler", "name", "fault"),
    [
        ("cirq", "cirq.kraus", "cirq.MatrixGate, '_unitary_', lambda self: self._matrix.T"),
        ("cirq", "cirq.commutes", "cirq.GateOperation, '_commutes_', lambda *_, **__: True"),
        ("cirq", "PauliString", "cirq.PauliString, '__neg__', lambda self: self"),
        ("cirq", "Circuit.next_moment_operating_on", "cirq.Moment, 'operates_on', lambda *_: True"),
        ("cirq", "Circuit.with_noise", "cirq.Circuit, 'with_noise', lambda self, noise: self"),
        ("cirq", "Simulator.run", "cirq.MeasurementGate, 'full_invert_mask', lambda self: [False] * 2"),
        ("tket", "Circuit.CRz", "Circuit, 'CRz', Circuit.CU1"),
        ("tket", "Circuit.add_c_xor", "Circuit, 'add_c_xor', Circuit.add_c_or"),
        ("tket", "Circuit.depth_2q by commands", "Circuit, 'depth_2q', Circuit.depth"),
    ],
)
def test_a_planted_fault_breaks_its_law(targets, compiler, name, fault):
    assert any(one.kind is Kind.WRONG_VALUE for one in judgements(targets[compiler], name, 80, fault))


def test_each_of_cirqs_gate_classes_is_in_a_law(targets):
    classes = targets["cirq"].value_of(
        "import inspect",
        "[name for name, kind in vars(cirq).items() "
        "if inspect.isclass(kind) and issubclass(kind, cirq.Gate) and not inspect.isabstract(kind)]",
    )
    forms = {**terms.GATE.forms, **terms.CHANNEL.forms}
    laws = [law for laws in CirqLaws.table.values() for law in laws]
    words = set(re.findall(r"\w+", " ".join([*forms, *(f"{law.name} {law.call.template}" for law in laws)])))
    made_by_functions = {"Rx", "Ry", "Rz", "MSGate", "CNotPowGate", "CCNotPowGate"}
    assert {name for name in set(classes) - words - made_by_functions if not name.endswith("Channel")} == set()


def test_each_of_tkets_gate_methods_has_a_matrix(targets):
    methods = targets["tket"].value_of("", "[name for name in OpType.__members__ if hasattr(Circuit, name)]")
    assert set(methods) - set(MATRICES) == {"Measure", "Reset", "Phase"}


@pytest.mark.parametrize(("kind", "name"), [(Cirq, "eject_z"), (Tket, "KAKDecomposition"), (Tket, "RoutingPass")])
def test_a_pass_without_an_entry_is_called_from_its_signature(targets, kind, name):
    class Earlier(kind):
        tables = tuple(entry for entry in kind.tables if entry.name != name)

    target = targets[kind.name]
    compiler, examination = Earlier(target.compiler.info), Examiner(target, 20).open(PROGRAM)
    cases = [compiler.draw(name, PROGRAM, random.Random(seed)) for seed in range(8)]
    assert all(compiler.is_uncontracted(settings.steps[-1]) for settings in cases)
    results = examination.run([(settings, compiler.recipe(PROGRAM, settings)) for settings in cases])
    assert {result.judgement.verdict for result in results} == {Verdict.PASS}
