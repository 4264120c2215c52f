import os
import subprocess
import sys

import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.features import EVERYTHING
from support.generated import sample

DIGEST = """
import hashlib
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.features import EVERYTHING
seeds = [nth_program(GENERATORS["grammar"], Request(EVERYTHING), 0, index) for index in range(40)]
for name, generator in GENERATORS.items():
    programs = [nth_program(generator, Request(EVERYTHING, seeds), 5, index) for index in range(300)]
    print(name, hashlib.sha256(repr(programs).encode()).hexdigest())
"""


def test_the_grammar_has_the_largest_share():
    assert set(GENERATORS) == {"grammar", "peephole", "dataflow", "template", "mutation", "wide", "queko", "thresholds"}
    assert max(GENERATORS.values(), key=lambda generator: generator.share).name == "grammar"


def test_programs_do_not_depend_on_hash_randomisation():
    def digest(hash_seed):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, "-c", DIGEST], env=environment, text=True, timeout=120)

    first = digest("1")
    assert len(first.splitlines()) == len(GENERATORS)
    assert digest("2") == first


@pytest.mark.parametrize("name", ["grammar", "peephole"])
def test_a_program_depends_on_its_seed_and_index_and_not_on_those_before(name):
    indices = range(200, 100, -1)
    again = [nth_program(GENERATORS[name], Request(EVERYTHING), 1, index) for index in indices]
    other = [nth_program(GENERATORS[name], Request(EVERYTHING), 2, index) for index in indices]
    assert again == [sample(name)[index] for index in indices]
    assert len({*again, *other}) > 195


@pytest.mark.parametrize("name", ["grammar", "dataflow", "template"])
def test_loose_qubits_come_before_and_after_registers(name):
    orders = {tuple(register.kind for register in program.qregs[:2]) for program in sample(name)}
    assert {("loose", "register"), ("register", "loose")} <= orders
