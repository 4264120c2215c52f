"""Qiskit's optimisation, translation and synthesis passes."""

from __future__ import annotations

import random
from dataclasses import replace
from math import pi
from typing import Any

from qfuzz.program.features import Feature, gate_names
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, EXACT, NO_MEANING, UP_TO_PHASE, Contract
from qfuzz.targets.qiskit.allowances import (
    GATE_FIDELITY,
    MERGED_ANGLES,
    RZ_SYNTHESIS,
    SOLOVAY_KITAEV,
    SPLITTING,
    TWO_QUBIT_SYNTHESIS,
)
from qfuzz.targets.qiskit.gates import CLASSES, CLIFFORD
from qfuzz.targets.qiskit.hardware import Hardware, is_target
from qfuzz.targets.qiskit.lead_ins import PRODUCTS
from qfuzz.targets.qiskit.rows import (
    FINAL_MEASUREMENTS_GONE,
    INPUT,
    PRECISE_GRIDSYNTH,
    Writer,
    budget,
    by_definitions,
    if_first,
    on_device,
    row,
    within,
)
from qfuzz.targets.qiskit.rules import reaches_basis
from qfuzz.targets.qiskit.state import GROUPS, REMOVES, RESTRUCTURES, REWRITES, TIMING, Fact, contents
from qfuzz.targets.qiskit.synthesis import draw_plugins
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import Entry, Gates, Use, holding
from qfuzz.targets.steps.options import OFF, ON, Option

_NEARLY_EXACT = EXACT.allowing(GATE_FIDELITY)
BASIS = Hardware(target=0.3)
BASIS_OR_CHIP = Hardware(coupled=0.25, directed=0.3, target=0.5)
TARGET = Hardware(coupled=0.4, target=1)
CLIFFORD_T = ("h", "s", "sdg", "t", "tdg", "x", "z", "sx", "cx")
_CLIFFORD_RZ = Hardware(bases=(("h", "s", "x", "rz", "cx"), (*CLIFFORD, "t", "tdg", "rz")))
_TO_PRODUCTS = ("ConvertToPauliRotations", "LitinskiTransformation", "with_pauli_products")
_AS_PRODUCTS = ("BasisTranslator", "with_pauli_products")
_MODIFIERS = (Feature.CONTROL, Feature.INVERSE, Feature.POWER, Feature.FRACTIONAL_POWER)
_OBJECTS = holding(*LIBRARY, *_MODIFIERS, Feature.CUSTOM_GATES, Feature.SUBCIRCUITS, "c3x", "c4x", "c3sx", "rc3x")
_MODIFIED = holding(*_MODIFIERS, "mcrx", "mcry", "mcz")
_BLOCKS = holding(Feature.IF, Feature.SWITCH, Feature.FOR, Feature.WHILE, Feature.BOX)
_ENTANGLING, _MEASURED = holding("entangling"), holding(Feature.MEASURE)
_OFTEN_TRANSLATED = ((), (), (), ("BasisTranslator",))
_COLLECTING = {
    "do_commutative_analysis": ON,
    "split_blocks": OFF,
    "min_block_size": Option((1, 1, 3)),
    "split_layers": Option((True,), chance=0.25),
    "collect_from_back": ON,
    "max_block_width": Option((2, 3, 4), chance=0.1, since="2.0"),
}
_INVERSE_PAIRS = {
    "self-inverse": "[HGate(), XGate(), YGate(), ZGate(), CXGate(), CZGate(), SwapGate(), ECRGate(), CCXGate()]",
    "pairs": "[(TGate(), TdgGate()), (SGate(), SdgGate()), (SXGate(), SXdgGate()), (CSGate(), CSdgGate())]",
    "rotations": "[(RXGate(pi / 4), RXGate(-pi / 4)), (PhaseGate(pi / 2), PhaseGate(-pi / 2))]",
    "open controls": "[CXGate(ctrl_state=0), CZGate(ctrl_state=0), CHGate(), CYGate(), CCXGate(ctrl_state=1)]",
}
_TEMPLATES = {
    "reversible": "[template_nct_2a_1(), template_nct_2a_2(), template_nct_4a_3(), template_nct_5a_3()]",
    "clifford": "[clifford_2_1(), clifford_2_2(), clifford_2_3(), clifford_2_4(), clifford_3_1(), clifford_4_2()]",
    "longer clifford": "[clifford_4_1(), clifford_4_3(), clifford_4_4(), clifford_5_1(), clifford_6_2()]",
    "angles": "rotation_templates()",
}
_ALONE = Option(range(6), chance=0, keyword=False)  # the place of one template in its list
_SHORT_WORDS = ("id", "h", "t", "tdg", "s", "sdg", "z", "x", "sx", "sxdg")  # of up to six gates from h, t and tdg
_ADDITIVE = ("rx", "ry", "rz", "p", "rzz", "rxx", "rzx", "cp", "crx", "crz")
_KAK_GATES = {"cx": "CXGate()", "cz": "CZGate()", "ecr": "ECRGate()", "iswap": "iSwapGate()"}


def _pass(name: str, write: Writer | None = None, **fields: Any) -> Entry:
    return row(name, write or on_device(""), **{"withheld": (), **fields})


def placed_if_chip(use: Use) -> int:
    """A Target with edges describes physical qubits, so a pass that consults one needs a routed circuit."""
    return Fact.ROUTED if is_target(use.device) and use.device and use.device.edges else 0


def _knows_coupling(use: Use) -> bool:
    return bool(use.device and use.device.edges and use.state.has(Fact.ROUTED))


def _high_level_synthesis(use: Use) -> str:
    library = "equivalence_library=SessionEquivalenceLibrary"
    placed = use.state.has(Fact.LAID_OUT)
    arguments = ["use_qubit_indices=True"] * placed
    if "methods" in use.options:
        arguments.append(hls_config(use))
    if is_target(use.device):
        arguments += ["target=target", library]
    elif use.device:
        arguments += ["coupling_map=coupling_map"] * bool(use.device.edges and placed)
        arguments += ["basis_gates=basis", library] * bool(use.device.basis)
    return f"HighLevelSynthesis({use.arguments(*arguments)})"


def hls_config(use: Use) -> str:
    """`methods` lists plug-ins as `object.method`, each with its own options."""
    chosen: dict[str, list[Any]] = {}
    for plugin, options in use.options["methods"]:
        if plugin not in use.compiler.info.passes:
            raise Declined(f"this release has no plug-in {plugin}")
        kind, _, method = plugin.partition(".")
        chosen.setdefault(kind, []).append((method, dict(options)) if options else method)
    return f"hls_config=HLSConfig({', '.join(f'{kind}={methods!r}' for kind, methods in chosen.items())})"


def assumes_zeros(use: Use) -> bool:
    return use.compiler.since("1.3") and use.options.get("qubits_initially_zero", True)


def _some_names(rng: random.Random, use: Use) -> list[str] | None:
    names = sorted(contents(use.program) & CLASSES.keys())
    return rng.sample(names, rng.randint(1, len(names))) if names else None


def _unitary_synthesis(use: Use) -> str:
    coupled = ", coupling_map=coupling_map" if _knows_coupling(use) else ""
    if is_target(use.device):
        return f"UnitarySynthesis({use.arguments('target=target' + coupled)})"
    if not (use.device and use.device.basis):
        raise Declined("UnitarySynthesis needs a basis")
    return f"UnitarySynthesis({use.arguments('basis' + coupled)})"


def _consolidate(use: Use) -> str:
    collector = use.value("collector", "none")
    main = on_device("", "basis_gates=basis", "target=target")(use)
    return f"{collector}, {main}" if collector else main if use.compiler.since("1.3") else f"Collect2qBlocks(), {main}"


def _inverse_cancellation(use: Use) -> str:
    if "gates_to_cancel" not in use.options and not use.compiler.since("2.2"):
        return f"InverseCancellation({_INVERSE_PAIRS['self-inverse']})"
    return on_device("")(use)


def _fits_small_table(use: Use) -> bool:
    names = use.state.gates
    is_tabled = names is not None and names <= GATES.keys()
    return is_tabled and all(name in _SHORT_WORDS or GATES[name].num_qubits > 1 for name in names or ())


def _uses_small_table(use: Use) -> bool:
    return "small_table" in use.options and _fits_small_table(use)


def _solovay_kitaev(use: Use) -> str:
    if _uses_small_table(use):
        return "SolovayKitaev(1, generate_basic_approximations(['h', 't', 'tdg'], 6))"
    if not use.compiler.since("2.1"):
        raise Declined("this release takes many seconds to make its default table")
    return "SolovayKitaev(recursion_degree=4)"


def _rz_budget(use: Use) -> float:
    if "synthesis_error" in use.options and "cache_error" in use.options:
        return float(use["synthesis_error"]) + float(use["cache_error"])
    return float(f"{1 - float(use.options.get('approximation_degree', 1 - 1e-10)):.3g}")


def _observed_qubits(use: Use) -> list[int]:
    return list(range(use.state.width))[: use["observed"]]


def _draw_observable(rng: random.Random, use: Use) -> str | None:
    fits = use.is_first and use.state.has(Fact.GATES_ONLY | Fact.BOUND) and 0 < use.state.width <= 6
    return rng.choice("XYZXYZ01+r") if fits else None


def _kept_observable(use: Use) -> str:
    check = f"changed_observable(compiled, circuit, {use['observable']!r}, {_observed_qubits(use)})"
    return if_first(check)(use) if "observable" in use.options else ""


def _chosen_templates(use: Use) -> str:
    templates = use.value("template_list", "reversible")
    return f"{templates}[{use['alone']!r}:][:1]" if "alone" in use.options else templates


def _templates(use: Use) -> str:
    """The default costs lack most gates, and so rule out most templates."""
    if "alone" in use.options:
        heuristics = use.keywords("heuristics_qubits_param", "heuristics_backward_param")
        return (
            f"TemplateOptimization({_chosen_templates(use)}, user_cost_dict=dict.fromkeys(gate_costs(), 1){heuristics})"
        )
    costs = "user_cost_dict=gate_costs()" * ("all_costs" in use.options or use.options.get("template_list") == "angles")
    return f"TemplateOptimization({use.arguments(costs)})"


def _with_template(use: Use) -> str:
    return f"compiled = with_template({INPUT}, {_chosen_templates(use)}, {use['place']!r})"


def _match_template(draft: Draft) -> None:
    """Few programs hold most of a template by chance. Matching one alone is quick, and its saving is known."""
    chosen = draft.rng.choice(list(_TEMPLATES))
    is_alone = chosen != "angles" and draft.rng.random() < 0.8
    alone = draft.rng.randrange(_TEMPLATES[chosen].count("()")) if is_alone else None
    for name in ("with_template", "TemplateOptimization"):
        draft.add(draft.compiler.entry(name), template_list=chosen, alone=alone)


def _control_conjugate(draft: Draft) -> None:
    """Of a controlled P·Q·P⁻¹, only Q needs its controls."""
    entry = draft.compiler.entry
    draft.add(entry("with_conjugation"))
    draft.add(entry("QuantumCircuit.control"), annotated=True)
    draft.add(entry(draft.rng.choice(("OptimizeAnnotated", "OptimizeAnnotated", "HighLevelSynthesis"))))


def _wrapped_gate(rng: random.Random, use: Use) -> str | None:
    return rng.choice(sorted(contents(use.program) & set(_ADDITIVE)) or [None])


def _may_measure_products(use: Use | None) -> bool:
    return use is not None and (use.entry.name in _TO_PRODUCTS or _may_measure_products(use.previous))


def _light_cone(use: Use) -> str:
    if "observable" in use.options:
        qubits = _observed_qubits(use)
        return f"LightCone({use['observable'] * len(qubits)!r}, {qubits})"
    if not use.has(Feature.MEASURE) or _may_measure_products(use.previous):
        raise Declined("without a plain measurement, the light cone is empty")
    return "LightCone()"


def _to_pauli_rotations(use: Use) -> str:
    if use.has(Feature.INVERSE) and {"dcx", "iswap"} & gate_names(use.program):
        raise Declined("inverted twice, dcx or iswap keeps its name but is no standard gate")
    return "ConvertToPauliRotations()"


def _litinski_gates(use: Use) -> Gates:
    products = PRODUCTS if use.compiler.since("2.5") else ()
    return frozenset({*CLIFFORD, "t", "tdg", "rz", "rx", "ry", "p", "u1", *products})


def _fixed_angles_kept(use: Use) -> str:
    angles = use.device.options.get("fixed_angles", {}) if use.device and is_target(use.device) else {}
    checks = (
        f"([] if wrong_angles(circuit, {name!r}, {angle!r}) else wrong_angles(compiled, {name!r}, {angle!r}))"
        for name, angle in angles.items()
    )
    return " + ".join(checks) if use.state.has(Fact.OWN_ANGLES | Fact.LOWERED) else ""


PLANTED = (
    Composite("planted_template", "pass", 1, _match_template),
    Composite("controlled_conjugate", "pass", 0.7, _control_conjugate),
)
PASSES = (
    row(
        "with_template",
        _with_template,
        "operation",
        share=0,
        options={"template_list": _TEMPLATES, "place": Option(range(100), chance=1, default=0), "alone": _ALONE},
        needs=Fact.FLAT | Fact.NO_STORES,
        breaks=RESTRUCTURES,
        max_size=6,
    ),
    _pass(
        "BasisTranslator",
        on_device(None, "SessionEquivalenceLibrary, basis", "SessionEquivalenceLibrary, basis, target=target"),
        share=3,
        needs=lambda use: Fact.LOWERED | placed_if_chip(use),
        conditions=[reaches_basis],
        gives=Fact.TRANSLATED,
        device=BASIS_OR_CHIP,
    ),
    _pass(
        "HighLevelSynthesis",
        _high_level_synthesis,
        withheld=["use_qubit_indices"],
        share=4,
        contract=lambda use: replace(by_definitions(use), zero_inputs=assumes_zeros(use)),
        options={
            "qubits_initially_zero": Option((False,), since="1.3"),
            "optimization_metric": Option({"T count": "OptimizationMetric.COUNT_T"}, chance=0.2, since="2.2"),
            "optimization_level": Option((0, 1, 3), chance=0.3, since="2.6", simpler=lambda level: range(1, level)),
            "methods": Option(draw_plugins, chance=0, keyword=False),
        },
        conditions=[reaches_basis],
        gives=lambda use: Fact.LOWERED if use.device and use.device.basis else 0,
        problems=lambda use: "not_lowered(compiled, basis)" if use.device and use.device.basis else "",
        device=BASIS,
        wants=_OBJECTS,
        before=((), (), ("QuantumCircuit.tensor",)),
    ),
    _pass(
        "UnitarySynthesis",
        _unitary_synthesis,
        harmless=["fallback_on_default"],
        share=4,
        contract=EXACT.allowing(TWO_QUBIT_SYNTHESIS),
        options={
            "pulse_optimize": Option((False,), chance=0.2),
            "natural_direction": Option((False,), chance=0.2),
            "synth_gates": Option((("unitary", "swap"), ("unitary", "cx", "cz", "rzz", "h")), chance=0.2),
            "min_qubits": Option((2, 3), chance=0.1),
            "method": Option(("clifford",), chance=0.15, since="2.2"),
        },
        needs=placed_if_chip,
        breaks=REWRITES,
        device=BASIS_OR_CHIP,
        before=((), ("ConsolidateBlocks",), ("ConsolidateBlocks",)),
    ),
    _pass(
        "UnrollCustomDefinitions",
        on_device(None, "SessionEquivalenceLibrary, basis", "SessionEquivalenceLibrary, target=target"),
        contract=by_definitions,
        device=BASIS,
        wants=_OBJECTS,
    ),
    _pass(
        "Unroll3qOrMore",
        on_device(""),
        contract=by_definitions,
        needs=Fact.LOWERED,
        gives=Fact.NARROW,
        wants=holding(Feature.WIDE_GATES),
    ),
    _pass(
        "Decompose",
        contract=by_definitions,
        options={
            "gates_to_decompose": Option(_some_names, chance=0.3),
            "apply_synthesis": Option((True,), since="1.3"),
        },
        breaks=GROUPS,
    ),
    _pass(
        "TranslateParameterizedGates",
        on_device(
            None, "basis, SessionEquivalenceLibrary", "equivalence_library=SessionEquivalenceLibrary, target=target"
        ),
        contract=by_definitions,
        device=BASIS,
        wants=holding(Feature.SYMBOLS),
    ),
    _pass(
        "CommutativeCancellation",
        on_device("", "basis", "target=target"),
        share=9,
        contract=EXACT.allowing(MERGED_ANGLES),
        device=BASIS,
        before=_OFTEN_TRANSLATED,
    ),
    _pass(
        "CommutativeInverseCancellation",
        share=9,
        contract=_NEARLY_EXACT,
        options={"matrix_based": ON, "max_qubits": Option((1, 2, 3), chance=0.2)},
        breaks=REMOVES,
    ),
    _pass(
        "CommutativeOptimization",
        share=9,
        contract=_NEARLY_EXACT,
        options={"matrix_max_num_qubits": Option((1, 2, 3, 4))},
        breaks=GROUPS,
    ),
    _pass(
        "InverseCancellation",
        _inverse_cancellation,
        share=1.5,
        options={"gates_to_cancel": Option(_INVERSE_PAIRS, chance=0.7), "run_default": Option((True,), since="2.3")},
        breaks=REMOVES,
    ),
    _pass("CXCancellation", share=0.3, breaks=REMOVES, wants=holding("cx")),
    _pass(
        "RemoveIdentityEquivalent",
        on_device("", None, "target=target"),
        share=2,
        contract=_NEARLY_EXACT,
        breaks=REMOVES,
        device=BASIS,
        before=((), (), (), ("ConsolidateBlocks",)),
    ),
    _pass(
        "Optimize1qGates",
        options={"basis": Option((("u",), ("u3",), ("p", "u"), ("u1", "u2", "u3")), chance=0.6)},
        contract=_NEARLY_EXACT,
        problems="['a gate without a name'] * ('' in compiled.count_ops())",
        device=Hardware(bases=(("u1", "u2", "u3", "cx"), ("p", "u", "cx"), ("u", "cz"))),
        before=((), ("BasisTranslator",), ("BasisTranslator",)),
    ),
    _pass(
        "Optimize1qGatesDecomposition",
        on_device("", "basis", "target=target"),
        share=3,
        problems=_fixed_angles_kept,
        device=Hardware(target=0.5, fixed_angles=0.3),
        before=_OFTEN_TRANSLATED,
    ),
    _pass(
        "Optimize1qGatesSimpleCommutation",
        on_device(None, "basis", "target=target"),
        share=1.5,
        options={"run_to_completion": ON},
        device=BASIS,
        wants=_ENTANGLING,
        before=((), ("BasisTranslator",)),
    ),
    _pass(
        "ConsolidateBlocks",
        _consolidate,
        share=3,
        options={
            "collector": Option(
                {
                    "none": "",
                    "1q": "Collect1qRuns()",
                    "2q": "Collect2qBlocks()",
                    "1q and 2q": "Collect1qRuns(), Collect2qBlocks()",
                    "multi": "CollectMultiQBlocks()",
                    "3q": "CollectMultiQBlocks(max_block_size=3)",
                },
                keyword=False,
            ),
            "force_consolidate": Option((True,), chance=0.6),
            "kak_basis_gate": Option(_KAK_GATES, chance=0.15),
        },
        contract=_NEARLY_EXACT,
        breaks=RESTRUCTURES,
        device=BASIS,
    ),
    _pass(
        "Split2QUnitaries",
        share=2,
        contract=EXACT.allowing(SPLITTING),
        options={"split_swap": Option((True,), since="2.0")},
        needs=lambda use: Fact.VIRTUAL if use.options.get("split_swap") else 0,
        breaks=RESTRUCTURES,
        wants=_ENTANGLING,
        before=((), ("ConsolidateBlocks",), ("ConsolidateBlocks",)),
        moves="layout",
    ),
    _pass(
        "TwoQubitPeepholeOptimization",
        on_device(None, None, "target"),
        share=3,
        contract=EXACT.allowing(TWO_QUBIT_SYNTHESIS),
        needs=placed_if_chip,
        device=TARGET,
        wants=_ENTANGLING,
        before=((), ("BasisTranslator",)),
    ),
    _pass(
        "CollectCliffords",
        share=1.5,
        contract=UP_TO_PHASE.allowing(GATE_FIDELITY),
        options={**_COLLECTING, "matrix_based": Option((True,), chance=0.3, since="1.3")},
        breaks=RESTRUCTURES,
        max_size=300,
        wants=holding(*CLIFFORD, "clifford", "linear_function", "permutation", "pauli"),
        after=((), ("HighLevelSynthesis",)),
    ),
    _pass(
        "OptimizeCliffords",
        contract=UP_TO_PHASE,
        breaks=RESTRUCTURES,
        wants=holding(*CLIFFORD, "clifford"),
        before=((), ("CollectCliffords",), ("CollectCliffords",)),
    ),
    _pass(
        "CollectLinearFunctions",
        options=_COLLECTING,
        breaks=RESTRUCTURES,
        wants=holding("cx", "swap"),
        after=((), ("HighLevelSynthesis",)),
    ),
    _pass(
        "LinearFunctionsToPermutations",
        share=0.4,
        breaks=RESTRUCTURES,
        wants=holding("swap", "linear_function"),
        before=(("CollectLinearFunctions",),),
    ),
    _pass(
        "OptimizeAnnotated",
        on_device(
            "",
            "equivalence_library=SessionEquivalenceLibrary, basis_gates=basis",
            "target, SessionEquivalenceLibrary",
        ),
        share=2,
        contract=by_definitions,
        options={"recurse": Option((False,), chance=0.2), "do_conjugate_reduction": Option((False,), chance=0.2)},
        breaks=GROUPS,
        device=BASIS,
        wants=_MODIFIED,
    ),
    _pass(
        "TemplateOptimization",
        _templates,
        options={
            "template_list": Option(_TEMPLATES, chance=0.8),
            "alone": _ALONE,
            "all_costs": Option((True,), chance=0.3, keyword=False),
            "heuristics_qubits_param": Option(((1,), (2,)), chance=0.3),
            "heuristics_backward_param": Option(((3, 1), (1, 2)), chance=0.3),
        },
        needs=Fact.FLAT | Fact.NO_STORES,
        breaks=RESTRUCTURES,
        wants=holding("x", "cx", "ccx", "h", "cz", "s", "sdg", "z", "swap", "rz", "p"),
        max_width=5,
        max_size=20,
        requires="sympy",
    ),
    _pass(
        "HoareOptimizer",
        contract=Contract(zero_inputs=True),
        options={"size": Option((0, 2, 5))},
        needs=Fact.FLAT | Fact.LOWERED | Fact.BOUND,
        requires="z3-solver",
    ),
    _pass(
        "ElidePermutations",
        share=2,
        needs=Fact.VIRTUAL,
        breaks=REWRITES | Fact.ROUTED,
        wants=holding("swap", "permutation"),
        moves="layout",
    ),
    _pass(
        "OptimizeSwapBeforeMeasure",
        contract=DISTRIBUTION,
        breaks=REMOVES,
        wants=holding("swap"),
    ),
    _pass("RemoveDiagonalGatesBeforeMeasure", breaks=REMOVES, wants=_MEASURED),
    _pass(
        "RemoveResetInZeroState",
        share=0.5,
        contract=replace(EXACT, zero_inputs=True),
        breaks=REMOVES,
        wants=holding(Feature.RESET),
    ),
    _pass(
        "RemoveFinalReset",
        share=0.5,
        contract=DISTRIBUTION,
        breaks=REMOVES,
        problems=if_first("changed_besides_final(compiled, circuit, ['reset']) + reset_left(compiled, circuit)"),
        wants=holding(Feature.RESET),
    ),
    _pass("ResetAfterMeasureSimplification", breaks=REWRITES | Fact.FLAT, wants=holding(Feature.RESET)),
    _pass(
        "RemoveFinalMeasurements",
        share=0.3,
        contract=NO_MEANING,
        breaks=REMOVES,
        problems=FINAL_MEASUREMENTS_GONE,
        wants=_MEASURED,
    ),
    _pass(
        "LightCone",
        _light_cone,
        contract=lambda use: NO_MEANING if "observable" in use.options else DISTRIBUTION.allowing(GATE_FIDELITY),
        options={"observable": Option(_draw_observable, chance=1), "observed": Option((2, 3), default=1)},
        needs=lambda use: Fact.GATES_ONLY | Fact.BOUND if "observable" in use.options else 0,
        breaks=REMOVES,
        problems=_kept_observable,
    ),
    _pass(
        "WrapAngles",
        lambda use: f"WrapAngles(*angle_wrapping({use['gate']!r}, {use['limit']!r}))",
        share=0.5,
        options={
            "gate": Option(_wrapped_gate, 1, default="rzz", words=_ADDITIVE),
            "limit": Option((pi, 1.0), default=pi / 2),
        },
        problems=lambda use: f"outside_bounds(compiled, {use['gate']!r}, {use['limit']!r})",
        wants=holding(*_ADDITIVE),
    ),
    _pass(
        "RemoveBarriers",
        share=0.3,
        breaks=REMOVES,
        problems="left_over(compiled, ['barrier'])",
        wants=holding(Feature.BARRIER),
    ),
    _pass("MergeAdjacentBarriers", share=0.5, breaks=REMOVES, wants=holding("barriers")),
    _pass("BarrierBeforeFinalMeasurements", share=0.7, breaks=REMOVES, wants=_MEASURED),
    _pass(
        "FilterOpNodes",
        on_device("lambda node: node.name != 'barrier'"),
        share=0.2,
        breaks=REMOVES,
        problems="left_over(compiled, ['barrier'])",
        wants=holding(Feature.BARRIER),
    ),
    _pass(
        "UnrollForLoops",
        options={"max_target_depth": Option((1, 4, 10), chance=0.3)},
        breaks=TIMING,
        wants=holding(Feature.FOR),
    ),
    _pass("ContractIdleWiresInControlFlow", breaks=REMOVES, wants=_BLOCKS),
    _pass("ConvertConditionsToIfOps", share=0.5, wants=holding(Feature.IF)),
    _pass(
        "ConvertToPauliRotations",
        _to_pauli_rotations,
        share=1.5,
        needs=lambda use: Fact.LOWERED | Fact.NO_STORES | (0 if use.compiler.since("2.5") else Fact.FLAT),
        breaks=RESTRUCTURES,
        device=BASIS,
        after=((), (), ("CommutativeOptimization",), ("RemoveIdentityEquivalent",), ("HighLevelSynthesis",)),
    ),
    _pass(
        "LitinskiTransformation",
        share=2,
        contract=lambda use: _NEARLY_EXACT if use.options.get("fix_clifford", True) else DISTRIBUTION,
        options={"fix_clifford": Option((False,), chance=0.2), "insert_barrier": ON, "use_ppr": Option((True, False))},
        needs=Fact.FLAT | Fact.NO_STORES,
        breaks=RESTRUCTURES,
        wants=lambda use: not use.has(Feature.BARRIER, Feature.RESET, Feature.DELAY),
        accepts=_litinski_gates,
        device=_CLIFFORD_RZ,
        before=lambda draft: _AS_PRODUCTS if draft.compiler.since("2.5") and draft.rng.random() < 0.4 else (),
    ),
    _pass("SubstitutePi4Rotations", share=1.5, contract=_NEARLY_EXACT),
    _pass(
        "OptimizeCliffordT",
        share=1.5,
        before=((), ("SubstitutePi4Rotations",)),
    ),
    _pass(
        "SynthesizeRZRotations",
        guard=PRECISE_GRIDSYNTH,
        contract=lambda use: within(_rz_budget(use), RZ_SYNTHESIS),
        options={
            "approximation_degree": Option((1 - 1e-10, 1 - 1e-8, 1 - 1e-6, 0.9999, 0.99, 0.9)),
            "synthesis_error": budget(-11),
            "cache_error": budget(-12, -2),
        },
        problems=lambda use: f"over_budget({use.resolve(use.entry.source)}, circuit, {_rz_budget(use)!r}, 'rz')",
        wants=holding("rz"),
        max_size=100,
        device=_CLIFFORD_RZ,
        before=((), ("BasisTranslator",)),
        after=((), ("OptimizeCliffordT",)),
    ),
    _pass(
        "SolovayKitaev",
        _solovay_kitaev,
        withheld=None,
        share=0.3,
        contract=lambda use: EXACT if _uses_small_table(use) else EXACT.allowing(SOLOVAY_KITAEV),
        options={"small_table": Option(lambda rng, use: _fits_small_table(use) or None, chance=1, keyword=False)},
        needs=Fact.BOUND,
        max_size=8,
    ),
)
