import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.targets.target import Target


@pytest.fixture(scope="session")
def tket_target():
    with Target("tket") as target:
        yield target


@pytest.fixture(scope="session")
def tket_examiner(tket_target):
    return Examiner(tket_target, limit=10)


@pytest.fixture(scope="session")
def tket_programs(tket_target):
    request = Request(tket_target.compiler.profile)
    return [nth_program(GENERATORS["grammar"], request, 1, index) for index in range(800)]
