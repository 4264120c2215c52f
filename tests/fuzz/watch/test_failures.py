"""A user's pass whose call could not be decided is tried on narrow parts of its input."""

import contextlib

from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Gate, Program
from qfuzz.program.walk import qubits_of
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.watching.calls import Pass, PassCall
from qfuzz.watch.failures import PART_WIDTH, Repeater
from qfuzz.watch.judging import Judged

JOB = """
from pytket import Circuit, OpType

def drop_t(given: Circuit) -> Circuit:
    result = Circuit(given.n_qubits)
    for command in given:
        if command.op.type != OpType.T:
            result.add_gate(command.op, command.args)
    return result

raise SystemExit("the script must not run again")
"""


def test_a_narrow_part_shows_the_fault(tmp_path):
    (script := tmp_path / "job.py").write_text(JOB)
    call = PassCall("tket", "2", [Pass("job:drop_t", file=str(script), in_script=True)])
    ladder = [Gate("cx", (qubit, qubit + 1)) for qubit in range(39)]
    with contextlib.ExitStack() as stack:
        repeater = Repeater(stack, tmp_path, "", 30)
        sound, faulty = (
            repeater.repeat(call, Judged(Judgement(Verdict.UNDECIDED), UP_TO_PHASE, Program.of(40, ladder + more)))
            for more in ([], [Gate("t", (33,))])
        )
    assert sound is None and faulty.judgement.kind is Kind.MISCOMPILE
    assert len(qubits_of(faulty.case.program.body)) <= PART_WIDTH
