"""The optimisation and decomposition passes of `pytket.passes`, each with its contract."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qfuzz.program.features import Feature
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, EXACT, FROM_ZERO, NO_MEANING, UP_TO_PHASE
from qfuzz.targets.steps.entry import Gates, Use, holding
from qfuzz.targets.tket.allowances import FIDELITY_CHOICE, FINE_ROUNDING, SQUARED_EPSILON, SYNTHESIS
from qfuzz.targets.tket.presets import peephole_members
from qfuzz.targets.tket.rows import (
    BOX_FILTERS,
    COSTLY,
    CX_CONFIGS,
    OFF_ON,
    ON_OFF,
    SAME_ENTANGLERS,
    STRATEGIES,
    TWO_QUBIT_TARGETS,
    inner_passes,
    row,
    without_swaps,
)
from qfuzz.targets.tket.state import STATIC, UNITARY, Fact, gates, same_gates

NUMERICAL = EXACT.allowing(SYNTHESIS)
_SIMPLIFIED = UP_TO_PHASE.allowing(SQUARED_EPSILON)
MEASURED, CLASSICAL = holding(Feature.MEASURE), holding(Feature.ASSIGN, Feature.EXPRESSIONS, Feature.ELSE)
CX_TK1, TK2_TK1 = gates("CX TK1"), gates("TK2 TK1")
PAULI_GATES = gates("Z X Y S Sdg V Vdg H CX CY CZ SWAP Rz Rx Ry T Tdg ZZMax ZZPhase XXPhase YYPhase")
PAULI_GRAPH_GATES = PAULI_GATES | {"PhaseGadget", "PauliExpBox"}
GREEDY_GATES = PAULI_GRAPH_GATES | gates("PhasedX PauliExpPairBox PauliExpCommutingSetBox")
SINGLE_QUBIT_GATES = gates("Z X Y S Sdg T Tdg V Vdg SX SXdg H Rx Ry Rz U1 U2 U3 TK1 PhasedX noop")
MULTI_CONTROLLED = gates("CCX CnX CnY CnZ CnRx CnRy CnRz")
PAULI_KEYWORDS = {"strat": STRATEGIES, "cx_config": CX_CONFIGS}
GREEDY_KEYWORDS = {
    "discount_rate": (0.7, 0.7, 0.1, 1.0),
    "depth_weight": (0.3, 0.3, 0.0, 2.0),
    "max_lookahead": (500, 500, 1, 3),
    "max_tqe_candidates": (500, 500, 1, 3),
    "seed": (0, 1, 2, 3),
    "allow_zzphase": OFF_ON,
    "trials": (1, 1, 1, 2),
}
TK2_KEYWORDS = {
    "allow_swaps": ON_OFF,
    "CX_fidelity": (None, None, 1.0),
    "ZZMax_fidelity": (None, 1.0),
    "ZZPhase_fidelity": (None, None, 1.0),
}
_CREATE, _DISCARD = "Circuit.qubit_create", "Circuit.qubit_discard"
_NEW_NAMES = {
    "reversed": "compiled.qubits[::-1]",
    "rotated": "compiled.qubits[1:] + compiled.qubits[:1]",
    "grid": "[Qubit('grid', index % 2, index // 2) for index in range(compiled.n_qubits)]",
}
_XCIRC = (None, None, "SX SX", "H Z H")
_SOME_BOXES = ((), (), (), (), ("CircBox",), ("PauliExpBox", "QControlBox"), ("CustomGate",))


def target_gates(use: Use) -> Gates:
    return frozenset({use["target_2qb_gate"], "TK1"})


def _greedy_support(use: Use) -> str:
    """The release that added the keyword `seed` also added dynamic circuits."""
    if "GreedyPauliSimp(seed)" not in use.compiler.info.offers and not use.state.has(STATIC):
        raise Declined("this release's GreedyPauliSimp takes no dynamic circuit")
    return ""


def _gone(*names: str) -> str:
    return f"left_over(compiled, [{', '.join(f'OpType.{name}' for name in names)}])"


_resynthesis = partial(
    row,
    contract=UP_TO_PHASE,
    keywords=PAULI_KEYWORDS,
    needs=STATIC,
    prefers=Fact.NO_BARRIERS,
    accepts=PAULI_GRAPH_GATES,
    breaks=Fact.NO_BOXES | Fact.NARROW | Fact.NO_SWAPS,
)


def _is_filtered(use: Use) -> bool:
    return any(use[option] for option in BOX_FILTERS)


PASSES = (
    row(
        "FullPeepholeOptimise",
        max_size=COSTLY,
        category="preset",
        share=6,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF, "target_2qb_gate": TWO_QUBIT_TARGETS},
        prefers=Fact.NO_BOXES,
        gives=Fact.NARROW,
        output_gates=target_gates,
        members=peephole_members,
    ),
    row(
        "PeepholeOptimise2Q",
        share=2,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF},
        prefers=Fact.NO_BOXES,
        gives=Fact.NARROW,
        output_gates=CX_TK1,
        members=peephole_members,
    ),
    row("SynthesiseTket", share=2, prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=CX_TK1, keeps_coupling=True),
    row("SynthesiseTK", share=2, contract=NUMERICAL, prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=TK2_TK1),
    row("SynthesiseUMD", prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=gates("XXPhase PhasedX Rz")),
    row("RebaseTket", prefers=Fact.NO_BOXES, gives=Fact.NARROW, output_gates=CX_TK1, keeps_coupling=True),
    row(
        "KAKDecomposition",
        share=4,
        contract=NUMERICAL,
        keywords={"target_2qb_gate": TWO_QUBIT_TARGETS, "allow_swaps": ON_OFF},
        before=((), (), ("DecomposeBoxes", "DecomposeMultiQubitsCX")),
        keeps_coupling=without_swaps,
    ),
    row(
        "ThreeQubitSquash",
        max_size=COSTLY,
        share=2,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF},
        accepts=SINGLE_QUBIT_GATES | {"CX"},
        prefers=Fact.NO_BARRIERS,
    ),
    row(
        "CliffordSimp",
        share=4,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF, "target_2qb_gate": TWO_QUBIT_TARGETS},
        prefers=Fact.NO_BOXES,
    ),
    row(
        "CliffordResynthesis",
        share=3,
        contract=UP_TO_PHASE,
        keywords={"allow_swaps": ON_OFF, "transform": (*[None] * 5, "RemoveRedundancies", "CliffordSimp")},
        serialisable=False,
    ),
    row(
        "CliffordPushThroughMeasures",
        share=3,
        contract=DISTRIBUTION,
        wants=MEASURED,
        breaks=Fact.NO_CLASSICAL | Fact.NO_BITS,
    ),
    row("RemoveRedundancies", share=3, output_gates=same_gates, keeps_coupling=True),
    row("CommuteThroughMultis", share=2, output_gates=same_gates, keeps_coupling=True),
    row("SquashTK1", problems=SAME_ENTANGLERS, share=1.5, keeps_coupling=True),
    row("SquashRzPhasedX", problems=SAME_ENTANGLERS, share=2.5, before=((), (), ("AutoRebase",)), keeps_coupling=True),
    row("GlobalisePhasedX", keywords={"squash": ON_OFF}, prefers=Fact.NO_BOXES, breaks=Fact.NARROW),
    row(
        "NormaliseTK2",
        before=((), ("SynthesiseTK",)),
        gives=Fact.NORMALISED,
        keeps_coupling=True,
    ),
    row(
        "DecomposeTK2",
        share=2.5,
        contract=EXACT.allowing(FIDELITY_CHOICE),
        keywords=TK2_KEYWORDS,
        serialisable=False,
        before=((), ("SynthesiseTK",), ("SynthesiseTK",)),
        needs=Fact.NORMALISED,
        keeps_coupling=without_swaps,
    ),
    row("ZZPhaseToRz", share=0.5, before=((), ("AutoRebase",)), keeps_coupling=True),
    row("RxFromSX", wants=holding("SX", "SXdg"), problems=SAME_ENTANGLERS, share=0.3, keeps_coupling=True),
    row(
        "DecomposeArbitrarilyControlledGates",
        wants=holding(*MULTI_CONTROLLED, "boxes"),
        prefers=Fact.NO_BOXES,
        problems=_gone("CCX", "CnX", "CnY", "CnZ", "CnRy"),
    ),
    row(
        "CnXPairwiseDecomposition",
        wants=holding(*MULTI_CONTROLLED, "boxes"),
        before=((), ("DecomposeBoxes",)),
        members=inner_passes,
    ),
    row("DecomposeMultiQubitsCX", prefers=Fact.NO_BOXES, gives=Fact.NARROW, problems="too_wide(compiled)"),
    row("DecomposeSingleQubitsTK1", problems=SAME_ENTANGLERS, share=0.5, keeps_coupling=True),
    row(
        "DecomposeBoxes",
        share=4,
        keywords={
            "excluded_types": _SOME_BOXES,
            "included_types": (*[None] * 12, ("CircBox",), ("CircBox", "QControlBox", "CustomGate")),
            "excluded_opgroups": (*[()] * 12, ("keep_1", "keep_2", "keep_3")),
        },
        wants=holding("boxes"),
        before=(*[()] * 6, ("CircBox",), ("CombineCondPass",)),
        gives=lambda use: 0 if _is_filtered(use) else Fact.NO_BOXES,
        breaks=lambda use: 0 if use.state.has(Fact.NO_BOXES) else Fact.NO_SWAPS,
        output_gates=lambda use: use.state.gates if use.state.has(Fact.NO_BOXES) else None,
        problems=lambda use: "" if _is_filtered(use) else "boxes_left(compiled)",
    ),
    row(
        "DecomposeClassicalExp",
        share=3,
        wants=CLASSICAL,
        output_gates=same_gates,
        keeps_coupling=True,
        serialisable=False,
    ),
    row(
        "CombineCondPass", share=1.5, wants=holding(Feature.IF), breaks=Fact.NO_BOXES | Fact.NARROW, serialisable=False
    ),
    row(
        "scratch_reg_resize_pass",
        lambda use: str(use["max_size"]),
        share=0.2,
        options={"max_size": (1, 2)},
        wants=CLASSICAL,
        before=((), ("DecomposeClassicalExp",)),
        serialisable=False,
    ),
    row(
        "DecomposeSwapsToCircuit",
        lambda use: f"SWAP_using_CX_{use['variant']}()",
        share=0.3,
        options={"variant": (0, 1)},
        wants=holding("SWAP"),
    ),
    row(
        "OptimisePhaseGadgets",
        share=2,
        keywords={"cx_config": CX_CONFIGS},
        needs=Fact.NO_CONDITIONS,
        prefers=Fact.NO_BOXES | Fact.NO_SWAPS,
        gives=Fact.NARROW,
        output_gates=CX_TK1,
    ),
    _resynthesis("PauliSimp", share=3),
    _resynthesis("PauliExponentials", share=1.5),
    _resynthesis(
        "PauliSquash", max_size=COSTLY, category="preset", share=1.5, contract=replace(NUMERICAL, phase=False)
    ),
    row(
        "GuidedPauliSimp",
        share=1.5,
        contract=UP_TO_PHASE,
        keywords=PAULI_KEYWORDS,
        before=((), *[("Transform.RebaseToPyZX", "CircBox")] * 3),
        needs=STATIC,
        breaks=Fact.NARROW | Fact.NO_SWAPS,
    ),
    row(
        "GreedyPauliSimp",
        _greedy_support,
        share=6,
        contract=UP_TO_PHASE,
        keywords={**GREEDY_KEYWORDS, "only_reduce": (False, False, False, True)},
        accepts=GREEDY_GATES,
        prefers=Fact.NO_BARRIERS,
        breaks=Fact.NO_SWAPS,
    ),
    row(
        "ZXGraphlikeOptimisation",
        share=4,
        contract=UP_TO_PHASE,
        keywords={"allow_swaps": ON_OFF},
        accepts=gates("CX CZ Rx Rz H X Z SWAP"),
        needs=UNITARY | Fact.UNMARKED | Fact.NO_BITS,
        prefers=Fact.NO_BARRIERS,
        breaks=Fact.NO_SWAPS,
    ),
    row(
        "ComposePhasePolyBoxes",
        share=1.5,
        keywords={"min_size": (0, 0, 1, 3)},
        before=((), ("FlattenRegisters",)),
        needs=Fact.NO_CONDITIONS | Fact.NO_CLASSICAL,
        prefers=Fact.NO_BOXES,
        breaks=Fact.NO_BOXES | Fact.NARROW,
    ),
    row(
        "SimplifyInitial",
        share=2.5,
        contract=lambda use: _SIMPLIFIED & FROM_ZERO if use["create_all_qubits"] else _SIMPLIFIED,
        keywords={
            "allow_classical": ON_OFF,
            "create_all_qubits": OFF_ON,
            "remove_redundancies": ON_OFF,
            "xcirc": _XCIRC,
        },
        before=((), (_CREATE,)),
        breaks=Fact.NO_CLASSICAL | Fact.UNMARKED,
    ),
    row("SimplifyMeasured", share=2, wants=MEASURED, before=((_DISCARD,),), breaks=Fact.NO_CLASSICAL),
    row("RemoveDiscarded", wants=MEASURED, before=((_DISCARD,),), output_gates=same_gates),
    row(
        "ContextSimp",
        category="preset",
        share=1.5,
        contract=_SIMPLIFIED,
        keywords={"allow_classical": ON_OFF, "xcirc": _XCIRC},
        before=((_CREATE, _DISCARD), (_CREATE, _DISCARD), (_CREATE,), (_DISCARD,)),
        breaks=Fact.NO_CLASSICAL,
    ),
    row(
        "DelayMeasures",
        share=2,
        wants=holding(Feature.MID_MEASURE),
        keywords={"allow_partial": (True, True, True, False)},
        output_gates=same_gates,
    ),
    row(
        "RemoveBarriers",
        wants=holding(Feature.BARRIER),
        share=0.3,
        gives=Fact.NO_BARRIERS,
        output_gates=same_gates,
        keeps_coupling=True,
    ),
    row(
        "RemovePhaseOps",
        share=0.3,
        wants=holding("Phase", "boxes"),
        contract=UP_TO_PHASE,
        problems=_gone("Phase"),
        keeps_coupling=True,
    ),
    row(
        "RemoveImplicitQubitPermutation",
        share=0.5,
        before=(("Circuit.replace_SWAPs",),),
        gives=Fact.NO_SWAPS,
        breaks=Fact.NO_MID_MEASUREMENTS,
    ),
    row(
        "RoundAngles",
        lambda use: str(use["n"]),
        share=0.5,
        contract=lambda use: EXACT.allowing(FINE_ROUNDING) if use["n"] > 28 else NO_MEANING,
        keywords={"only_zeros": OFF_ON},
        options={"n": (31, 30, 10, 3, 3, 0)},
        problems=lambda use: (
            "" if use["n"] > 28 else f"wrongly_rounded(compiled, previous, {use['n']!r}, {use['only_zeros']!r})"
        ),
        needs=Fact.BOUND,
    ),
    row("FlattenRegisters", share=0.7, output_gates=same_gates, moves="unit"),
    row(
        "FlattenRelabelRegistersPass",
        share=0.7,
        keywords={"label": ("q", "flat", "flat")},
        breaks=Fact.ALL_QUBITS,
        output_gates=same_gates,
        moves="unit",
    ),
    row(
        "RenameQubitsPass",
        lambda use: f"dict(zip(compiled.qubits, {_NEW_NAMES[use['names']]}))",
        share=0.5,
        options={"names": ("reversed", "rotated", "grid")},
        output_gates=same_gates,
        moves="unit",
    ),
    row("CustomPassMap", "with_rotated_qubits", share=0.2, output_gates=same_gates, moves="unit", serialisable=False),
)

SKIPPED = {
    "compilation_pass_grammar": "it is the text of a grammar",
    "auto_rebase_pass": "an earlier name of AutoRebase",
    "auto_squash_pass": "an earlier name of AutoSquash",
}
