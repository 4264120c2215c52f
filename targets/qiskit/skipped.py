"""Qiskit's passes and plug-ins that are not subjects, each with the reason."""

from __future__ import annotations

_REASONS = {
    "it only reports on the circuit": (
        "CheckGateDirection CheckMap CommutationAnalysis ContainsInstruction CountOps CountOpsLongestPath "
        "DAGFixedPoint DAGLongestPath Depth FixedPoint GatesInBasis InstructionDurationCheck Layout2qDistance "
        "NumQubits NumTensorFactors ResourceEstimation Size Width ValidatePulseGates"
    ),
    "it only steers a pass manager": "Error MinimumPoint SetIOLatency",
    "it runs as part of each layout pass's step": "ApplyLayout EnlargeWithAncilla FullAncillaAllocation",
    "it runs as part of the ConsolidateBlocks step": "Collect1qRuns Collect2qBlocks CollectMultiQBlocks",
    "it is a base of fuzzed passes": "BasePadding BaseScheduler BaseSchedulerTransform CollectAndCollapse",
    "what it does is up to functions that its user writes": "WrapAngles",
    "it needs a swap strategy": "Commuting2qGateRouter FindCommutingPauliEvolutions",
    "it needs pulse calibrations": (
        "PulseGates RXCalibrationBuilder RZXCalibrationBuilder RZXCalibrationBuilderNoEcho EchoRZXWeylDecomposition "
        "NormalizeRXAngle"
    ),
    "it is a deprecated form of another scheduling pass": "ALAPSchedule ASAPSchedule AlignMeasures DynamicalDecoupling",
    "z3-solver is not installed": "HoareOptimizer",
    "python-constraint is not installed": "CSPLayout",
    "sympy is not installed": "TemplateOptimization",
    "programs have no such object": "FullAdder.default FullAdder.ripple_c04 FullAdder.ripple_v95 WeightedSum.default",
    "it is what UnitarySynthesis runs": "unitary.default",
    "it approximates with no bound on its error": "unitary.aqc",
    "it runs in the Clifford+T preset, or wraps a function that is a subject": (
        "unitary.clifford unitary.gridsynth unitary.sk"
    ),
}
SKIPPED = {name: reason for reason, names in _REASONS.items() for name in names.split()}
