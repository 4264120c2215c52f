import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.targets.target import Target


@pytest.fixture(scope="session")
def qiskit():
    with Target("qiskit") as target:
        yield target


@pytest.fixture(scope="session")
def examiner(qiskit):
    return Examiner(qiskit, limit=20)


@pytest.fixture(scope="session")
def programs(qiskit):
    drawn = (nth_program(GENERATORS["grammar"], Request(qiskit.compiler.profile), 1, index) for index in range(1500))
    return [program for program in drawn if program.num_qubits <= 5 and len(program.body) <= 16]
