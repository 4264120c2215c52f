"""The methods of `pytket.transform.Transform`. They check no preconditions, so their entries state all of them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qfuzz.targets.contract import DISTRIBUTION, UP_TO_PHASE
from qfuzz.targets.steps.entry import Entry, holding
from qfuzz.targets.tket.allowances import SQUARED_EPSILON
from qfuzz.targets.tket.passes import (
    CX_TK1,
    MULTI_CONTROLLED,
    NUMERICAL,
    PASSES,
    PAULI_GRAPH_GATES,
    SINGLE_QUBIT_GATES,
    TK2_TK1,
)
from qfuzz.targets.tket.rows import (
    COSTLY,
    CX_CONFIGS,
    ON_OFF,
    PASS_OPTIONS,
    SAME_ENTANGLERS,
    STRATEGIES,
    TWO_QUBIT_TARGETS,
    as_keywords,
    row,
)
from qfuzz.targets.tket.state import STATIC, Fact, gates

_BY_NAME = {entry.name: entry for entry in PASSES}
_SYNTHESIS_KEYWORDS = {"synth_strat": STRATEGIES, "cx_config": CX_CONFIGS}


def _transform(name: str, share: float = 0.3, **more: Any) -> Entry:
    return row(f"Transform.{name}", kind="transform", share=share, **more)


def _behind(name: str, compiler_pass: str = "", **more: Any) -> Entry:
    """The transform that a pass wraps. The pass gets most of the time."""
    entry = _BY_NAME[compiler_pass or name]
    more.setdefault("options", {key: option for key, option in entry.options.items() if key not in PASS_OPTIONS})
    return replace(entry, name=f"Transform.{name}", kind="transform", share=0.15, unprepared=0, **more)


def _rebase(name: str, gateset: str) -> Entry:
    return _transform(name, prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=gates(gateset))


TRANSFORMS = (
    _rebase("RebaseToTket", "CX TK1"),
    _rebase("RebaseToCirq", "CZ PhasedX Rz"),
    _rebase("RebaseToQuil", "CZ Rx Rz"),
    _rebase("RebaseToPyZX", "Rx Rz X Z S T H CX CZ SWAP"),
    _rebase("RebaseToProjectQ", "Rx Ry Rz X Y Z S T V H CX CZ CRz SWAP"),
    _rebase("RebaseToIonQ", "GPI GPI2 AAMS"),
    _transform("RebaseToRzRx", before=((), ("DecomposeSingleQubitsTK1",))),
    _transform("RebaseToCliffordSingles", 0.7, keywords={"tk2_to_cx": ON_OFF}, before=((), ("SynthesiseTK",))),
    _transform("DecomposeCCX", wants=holding(*MULTI_CONTROLLED)),
    _transform("DecomposeControlledRys", wants=holding("CnRy", "CRy")),
    _transform("DecomposeBRIDGE", wants=holding("BRIDGE")),
    _transform("DecomposeNPhasedX", wants=holding("NPhasedX")),
    _transform("DecomposeSWAP", arguments="SWAP_using_CX_1()", wants=holding("SWAP")),
    _transform("ReduceSingles", problems=SAME_ENTANGLERS),
    _transform("OptimiseStandard", contract=NUMERICAL, prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=TK2_TK1),
    _transform(
        "OptimisePostRouting", prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=CX_TK1, keeps_coupling=True
    ),
    _transform(
        "OptimisePauliGadgets",
        1.5,
        contract=UP_TO_PHASE.allowing(SQUARED_EPSILON),
        keywords={"cx_config": CX_CONFIGS},
        needs=STATIC | Fact.NO_BOXES | Fact.NO_SWAPS | Fact.NO_BARRIERS | Fact.NO_MEASUREMENTS,
        breaks=Fact.NARROW | Fact.NO_SWAPS,
    ),
    _transform(
        "ThreeQubitSquash",
        1.0,
        contract=NUMERICAL,
        keywords={"target_2qb_gate": TWO_QUBIT_TARGETS},
        conditions=[lambda use: use.state.is_within(SINGLE_QUBIT_GATES | {use["target_2qb_gate"]})],
        adjust=lambda rng, use: {"target_2qb_gate": "TK2" if use.state.gates == TK2_TK1 else "CX"},
        max_size=COSTLY,
        before=(("RebaseTket",), ("SynthesiseTK",)),
    ),
    _transform(
        "SynthesisePauliGraph",
        contract=UP_TO_PHASE,
        keywords=_SYNTHESIS_KEYWORDS,
        accepts=PAULI_GRAPH_GATES,
        needs=STATIC | Fact.NO_SWAPS | Fact.NO_BARRIERS,
        breaks=Fact.NO_BOXES | Fact.NARROW,
    ),
    _behind("UCCSynthesis", "GuidedPauliSimp", options=as_keywords(_SYNTHESIS_KEYWORDS)),
    _behind("GreedyPauliSimp", needs=Fact.NO_BARRIERS),
    _behind("PushCliffordsThroughMeasures", "CliffordPushThroughMeasures", contract=DISTRIBUTION),
    _behind("OptimiseCliffords", "CliffordSimp"),
    _behind("OptimisePhaseGadgets", needs=Fact.NO_CONDITIONS | Fact.NO_SWAPS),
    _behind("round_angles", "RoundAngles"),
    *map(_behind, ("KAKDecomposition", "DecomposeTK2", "NormaliseTK2", "DecomposeBoxes", "RemoveRedundancies")),
    *map(_behind, ("CommuteThroughMultis", "ZZPhaseToRz", "CnXPairwiseDecomposition", "GlobalisePhasedX")),
)
