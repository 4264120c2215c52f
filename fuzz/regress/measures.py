"""The size of a compilation's output, and its time."""

from __future__ import annotations

from collections import defaultdict

from qfuzz.oracles.conformance import Nonconforming
from qfuzz.oracles.examine import Examination, Result
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.verdict import Verdict
from qfuzz.program.form import Call, Gate, Measure, Program, Reset
from qfuzz.program.walk import walk
from qfuzz.regress.outcome import Metric

Measures = dict[Metric, float]


def size_of_output(program: Program) -> Measures:
    """As written, so a block counts once. With a gate on three qubits, sizes do not compare: it may stand for many."""
    layers: defaultdict[int, int] = defaultdict(int)
    two_qubit_gates = 0
    for op in walk(program.body):
        if isinstance(op, Gate | Call):
            if len(op.qubits) > 2:
                return {}
            two_qubit_gates += len(op.qubits) == 2
        if isinstance(op, Gate | Call | Measure | Reset) and op.qubits:
            layers.update(dict.fromkeys(op.qubits, 1 + max(layers[qubit] for qubit in op.qubits)))
    return {Metric.TWO_QUBIT_GATES: two_qubit_gates, Metric.DEPTH: max(layers.values(), default=0)}


class Gauge:
    """Measures the results of one examination. Only a correct output has a quality."""

    def __init__(self, examination: Examination) -> None:
        self._examination = examination
        self._sizes: dict[bytes, Measures] = {}

    def __call__(self, result: Result) -> Measures:
        if result.judgement is None or result.judgement.verdict is not Verdict.PASS:
            return {}
        reply = result.reply if result.changed else self._examination.built
        if reply.text not in self._sizes:
            try:
                outputs = self._examination.outputs(reply.answer)
            except (Undecided, Nonconforming):  # a pass that promises no meaning need not give a readable output
                outputs = []
            self._sizes[reply.text] = size_of_output(outputs[0].program) if outputs else {}
        return {**self._sizes[reply.text], Metric.TIME: result.reply.seconds}
