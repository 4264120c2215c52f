"""What adapters write for the worker to decode."""

import json

import numpy as np

from qfuzz.program import codec
from qfuzz.targets.host.wire import matrix_gate


def test_a_packed_matrix_arrives_exactly_and_row_by_row():
    matrix = np.random.default_rng(0).normal(size=(4, 4, 2)).view(complex)[..., 0].T  # not contiguous
    gate = codec.decode(json.loads(json.dumps(matrix_gate(matrix, [1, 0]))))
    assert (gate.qubits, gate.data["matrix"]) == ((1, 0), tuple(matrix.flatten()))
