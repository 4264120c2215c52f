"""What `qfuzz generate` writes loads without qfuzz, and means what the reference says.

QFUZZ_WRITTEN=200 runs the full size; add -s for the counts.
"""

import itertools
import os
from collections import Counter

import pytest
from qiskit import qasm3

from qfuzz.files.formats import open_format
from qfuzz.files.generation import choose_generators, written_programs
from qfuzz.files.sameness import judge
from qfuzz.oracles.symbols import is_smooth
from qfuzz.program.form import Program, Symbol
from qfuzz.program.qasm import declared_names
from qfuzz.program.walk import bind
from qfuzz.sandbox.harvester import Harvester

COUNT = int(os.environ.get("QFUZZ_WRITTEN", 3))
LOAD = """
import sys
sys.modules.update({name: None for name in sys.modules if name.startswith("qfuzz")})
from qiskit import qasm2, qasm3
from qiskit.circuit import Parameter

def script(text):
    names = {}
    exec(text, names)
    return names["circuit"]

loaded, failed = {}, []
for index, (text, symbols) in enumerate(TEXTS):
    try:
        circuit = {"qasm2": qasm2.loads, "qasm3": qasm3.loads, "qiskit": script}[FORMAT](text)
        circuit = circuit.assign_parameters({old: Parameter(symbols[old.name]) for old in circuit.parameters})
        circuit.delay(index, 0)  # so that no two are the same, and none is empty
        loaded[index] = circuit
    except BaseException as error:
        failed.append(f"{index}: {error!r}"[:150])
assert not failed, failed
"""
# Qiskit cannot bind a definition's parameter to `p - p`: crashes/known/qiskit/cancelled-parameter-not-numeric.
KNOWN_BUG = "Parameter expression with unbound parameters {} is not numeric"


def meets_the_known_bug(text):
    try:
        qasm3.loads(text)
    except TypeError as error:
        return KNOWN_BUG in str(error)
    return False


@pytest.fixture(scope="module")
def harvester():
    with Harvester(sandboxed=False, seconds=900) as harvester:
        yield harvester


def symbols_of(program, format_name):
    """Each symbol's name in the text, and a plain one that survives every reading."""
    own = list(program.bindings[0]) if program.bindings else []
    in_text = declared_names(program, 3).symbols if format_name == "qasm3" else {name: name for name in own}
    return {name: (in_text[name], f"plain{index}") for index, name in enumerate(own) if name in in_text}


@pytest.mark.parametrize("format_name", ["qiskit", "qasm2", "qasm3"])
def test_qiskit_loads_them_with_their_meaning(harvester, format_name):
    generators = choose_generators([])
    with open_format(format_name) as form:
        written = list(itertools.islice(written_programs(generators, form, 1), COUNT * len(generators)))
    if format_name == "qasm3":
        stopped = [one for one in written if meets_the_known_bug(one.text)]
        print(f"{len(stopped)} of {len(written)} meet the known bug")
        assert len(stopped) <= len(written) / 10
        written = [one for one in written if one not in stopped]
    symbols = [symbols_of(one.program, format_name) for one in written]
    texts = [(one.text, dict(names.values())) for one, names in zip(written, symbols, strict=True)]
    loaded, problems, outcomes = {}, [], Counter()
    for start in range(0, len(texts), 100):
        harvest = harvester.harvest(f"TEXTS, FORMAT = {texts[start : start + 100]!r}, {format_name!r}{LOAD}")
        problems += [f"from {start}: {problem}" for problem in (harvest.error, *harvest.skipped) if problem]
        for name, program in zip(harvest.names, harvest.programs, strict=True):
            loaded[start + int(name.removeprefix("loaded[").rstrip("]"))] = program
    for index, theirs in loaded.items():
        ours = written[index].program
        body = bind(ours.body, {name: Symbol(plain) for name, (_, plain) in symbols[index].items()})
        result = judge(Program(ours.qregs, ours.cregs, body), theirs)
        outcomes[written[index].file_name.partition("_")[0], result.verdict] += 1
        is_all_that_can_be_said = not is_smooth(ours) and "within the tolerance at the values" in next(result.lines())
        if result.verdict != "equivalent" and not is_all_that_can_be_said:
            problems.append(f"{index} {written[index].file_name}: {next(result.lines())}")
    print(format_name, sorted(outcomes.items()), *problems, sep="\n")
    assert not problems
    assert len(loaded) == len(written)


@pytest.mark.parametrize(("format_name", "package"), [("pytket", "pytket"), ("cirq", "cirq")])
def test_other_sdks_build_their_scripts(format_name, package):
    with open_format(format_name) as form:
        written = list(itertools.islice(written_programs(choose_generators([]), form, 1), 4 * COUNT))
    for one in written:
        names = {}
        exec(one.text, names)
        assert type(names["circuit"]).__module__.startswith(package)
        assert len(names["qubits"]) == one.program.num_qubits
        assert "qfuzz" not in one.text.partition("\n")[2]
