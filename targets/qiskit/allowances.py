"""The errors that Qiskit allows itself."""

from __future__ import annotations

from qfuzz.targets.contract import Allowance

WEYL_FIDELITY = Allowance(
    1e-4, "documented", "TwoQubitWeylDecomposition specialises at a fidelity of 1 - 1e-9, a distance of 6.4e-5"
)
TWO_QUBIT_SYNTHESIS = Allowance(
    3e-4, "measured", "2.6e-4 where the entangler has an angle, since each of its uses is decomposed at that fidelity"
)
MERGED_ANGLES = Allowance(1e-4, "measured", "6.3e-5: CommutativeCancellation drops a merged angle below 1.26e-4")
GATE_FIDELITY = Allowance(
    4e-6, "measured", "3e-6: gates count as equal or commuting at an average gate fidelity of 1 - 1e-12"
)
ISOMETRY = Allowance(5e-5, "measured", "1e-5: its uniformly controlled gates are compared by numpy.allclose")
SPLITTING = Allowance(1e-7, "documented", "Split2QUnitaries asks for a fidelity of 1 - 1e-16, a distance of 2e-8")
RZ_SYNTHESIS = Allowance(1e-8, "documented", "the largest error that SynthesizeRZRotations is asked for under it")
GRIDSYNTH = Allowance(1e-6, "documented", "the largest epsilon that gridsynth is given under it")
SOLOVAY_KITAEV = Allowance(4e-3, "measured", "1.4e-3 at recursion degree 4; the pass documents no bound")
