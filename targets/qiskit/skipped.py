"""Qiskit's passes and plug-ins that are not subjects, each with the reason."""

from __future__ import annotations

_REASONS = {
    "it only steers a pass manager": "Error MinimumPoint",
    "it runs as part of each layout pass's step": "ApplyLayout EnlargeWithAncilla FullAncillaAllocation",
    "it runs as part of the ConsolidateBlocks step": "Collect1qRuns Collect2qBlocks CollectMultiQBlocks",
    "it runs as part of the Commuting2qGateRouter step": "FindCommutingPauliEvolutions",
    "it runs as part of the scheduling steps": "SetIOLatency",
    "it is a base of fuzzed passes": "BasePadding BaseScheduler BaseSchedulerTransform CollectAndCollapse",
    "it needs pulse calibrations": (
        "CalibrationBuilder PulseGates RXCalibrationBuilder RZXCalibrationBuilder RZXCalibrationBuilderNoEcho "
        "EchoRZXWeylDecomposition NormalizeRXAngle ValidatePulseGates"
    ),
    "it is a deprecated form of another scheduling pass": "ALAPSchedule ASAPSchedule AlignMeasures DynamicalDecoupling",
    "z3-solver is not installed": "HoareOptimizer",
    "python-constraint is not installed": "CSPLayout",
    "sympy is not installed": "TemplateOptimization",
    "a law tests it": "FullAdder.default FullAdder.ripple_c04 FullAdder.ripple_v95 WeightedSum.default unitary.aqc",
    "it is what UnitarySynthesis runs": "unitary.default",
    "the presets run it, by default or as an option": (
        "init_method.default optimization_method.default "
        "layout_method.default layout_method.trivial layout_method.dense layout_method.sabre "
        "routing_method.default routing_method.basic routing_method.lookahead routing_method.sabre "
        "routing_method.stochastic routing_method.none "
        "translation_method.default translation_method.translator translation_method.synthesis "
        "scheduling_method.default scheduling_method.alap scheduling_method.asap"
    ),
}
SKIPPED = {name: reason for reason, names in _REASONS.items() for name in names.split()}
