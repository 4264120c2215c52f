"""The errors that TKET allows itself."""

from __future__ import annotations

from qfuzz.targets.contract import Allowance

SYNTHESIS = Allowance(1e-7, "measured", "3e-8: numerical synthesis loses half the digits next to degenerate cases")
FIDELITY_CHOICE = Allowance(
    1e-5, "measured", "1.2e-6: DecomposeTK2 compares fidelities, which are quadratic in the error"
)
SQUARED_EPSILON = Allowance(
    5e-6, "measured", "2.4e-6: a cosine or a probability within 1e-11 of 1 counts as 1, which is a distance of 4.5e-6"
)
FINE_ROUNDING = Allowance(2e-8, "documented", "RoundAngles moves each of up to three angles by pi / 2^(n+1), n > 28")
