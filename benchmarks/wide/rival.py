"""Answers with mqt.qcec's verdict for each line of JSON that it reads. It runs in mqt.qcec's environment."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from functools import partial

from limited import run_limited
from mqt import qcec
from mqt.core.ir import QuantumComputation

VERDICTS = {"equivalent": "equal", "equivalent_up_to_global_phase": "equal", "not_equivalent": "different"}


def prepare(source: str, output: str, final: list[int], is_dynamic: bool) -> Callable[[], str]:
    first, second = QuantumComputation.from_qasm_str(source), QuantumComputation.from_qasm_str(output)
    if not is_dynamic:
        second.output_permutation.clear()
        for qubit, wire in enumerate(final):
            second.output_permutation[wire] = qubit

    def check() -> str:
        found = qcec.verify(first, second, transform_dynamic_circuit=is_dynamic).equivalence
        return VERDICTS.get(found.name, "undecided")

    return check


for line in sys.stdin:
    seconds, *pair = json.loads(line)
    print(json.dumps(run_limited(partial(prepare, *pair), seconds)), flush=True)
