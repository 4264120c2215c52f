"""Pragmas and annotations: which of them act on the program, and the matrix of Braket's `unitary`."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from qfuzz.program.form import Data
from qfuzz.program.library import flat
from qfuzz.program.qasm.errors import Invalid, past_limit
from qfuzz.program.qasm.limits import MAX_MATRIX_QUBITS

UNITARY = re.compile(r"#?pragma\s+braket\s+unitary\s*\(([^()]*)\)(.*)")
# These ask for nothing that comparing the final states leaves out.
_HARMLESS = re.compile(
    r"#?pragma\s+braket\s+(verbatim|result\s+(state_vector|(probability|density_matrix)(\s+all)?))[\s;]*+(//.*)?"
)
_ACTING = re.compile(
    r"\$\d|braket|nois|unitary|kraus|channel|depolari|dephas|damping|flip|result|measure|postsel", re.I
)
_PRINTING_ERROR = 1e-5  # how far from unitary a matrix may be for having been printed with few digits


def may_act(directive: str, is_wire: Callable[[str], bool]) -> bool:
    """Whether it names a qubit or a bit, or speaks of noise, matrices or results."""
    if _HARMLESS.fullmatch(directive):
        return False
    return bool(_ACTING.search(directive)) or any(map(is_wire, set(re.findall(r"\w+", directive)[1:])))


def matrix_data(text: str, num_qubits: int) -> Data:
    """The unitary matrix nearest to the one written, as in `[[0, -1.0im], [1.0im, 0]]`."""
    if num_qubits > MAX_MATRIX_QUBITS:
        raise past_limit("qubits of a matrix", MAX_MATRIX_QUBITS)
    text, size = "".join(text.split()).replace("im", "j").replace("+-", "-"), 1 << num_qubits
    rows = [row.split(",", size) for row in text.removeprefix("[[").removesuffix("]]").split("],[", size)]
    if not num_qubits or {len(rows), *map(len, rows)} != {size}:
        raise Invalid(f"the pragma's matrix does not fit its {num_qubits} qubits")
    try:
        matrix = np.array([list(map(complex, row)) for row in rows])
    except ValueError:
        raise Invalid("an entry of the pragma's matrix is not a number") from None
    if np.all(np.abs(matrix) < 2):
        left, stretches, right = np.linalg.svd(matrix)
        if (error := np.abs(stretches - 1).max()) < _PRINTING_ERROR:
            return Data(matrix=flat(matrix if error < 1e-14 else left @ right))
    raise Invalid("the pragma's matrix is not unitary")
