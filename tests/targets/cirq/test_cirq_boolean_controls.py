from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Control, Gate, Program
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target


def test_a_boolean_control_value_is_read_as_the_simulators_read_it():
    program = Program.of(2, [Gate("h", (0, 1), modifiers=(Control((0,)),))])
    source = "compiled = cirq.Circuit(cirq.H(qubits[1]).controlled_by(qubits[0], control_values=[{}]))"
    batch = [(Settings(), Recipe(source.format(value), EXACT)) for value in (False, True)]
    with Target("cirq") as target:
        assert [result.judgement.verdict for result in Examiner(target).open(program).run(batch)] == ["pass", "fail"]
