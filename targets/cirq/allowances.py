"""The errors that Cirq allows itself."""

from __future__ import annotations

from qfuzz.targets.contract import Allowance

ATOL = Allowance(3e-7, "documented", "atol for each of a gate's three angles, at the largest that is drawn, 1e-7")
DECOMPOSITION = Allowance(3e-7, "measured", "2e-7 in numerical decompositions of one- and two-qubit matrices")
ALLCLOSE = Allowance(
    1e-5, "measured", "6e-6: tests of commutation and for identities use numpy.allclose, whose rtol is 1e-5"
)
