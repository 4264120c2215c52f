"""Qiskit's preset pipelines."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.program.features import Feature
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT, Contract
from qfuzz.targets.qiskit.allowances import TWO_QUBIT_SYNTHESIS
from qfuzz.targets.qiskit.gates import CLIFFORD
from qfuzz.targets.qiskit.hardware import Hardware, is_generic, is_target, is_timed
from qfuzz.targets.qiskit.mapping import checked_layout, device_width, draw_layout
from qfuzz.targets.qiskit.passes import CLIFFORD_T, assumes_zeros, hls_config
from qfuzz.targets.qiskit.rows import CALLBACK, INPUT, RELATIVES, SEED, row
from qfuzz.targets.qiskit.rules import is_already_native, reaches_basis
from qfuzz.targets.qiskit.state import RESTRUCTURES, Fact, lowered_size
from qfuzz.targets.qiskit.synthesis import draw_plugins
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import Use
from qfuzz.targets.steps.options import Option

_DISCRETE = frozenset((*CLIFFORD, "t", "tdg"))


def _coupled(use: Use) -> bool:
    return bool(use.device and use.device.edges)


def _layout_method(rng: random.Random, use: Use) -> str | None:
    return rng.choice(("trivial", "dense", "sabre")) if _coupled(use) else None


def _routing_method(rng: random.Random, use: Use) -> str | None:
    methods = ["sabre", "sabre", "none"] + ["stochastic"] * (not use.compiler.since("2.0"))
    if use.state.has(Fact.FLAT):
        methods += ["basic", "basic"] + ["lookahead"] * (device_width(use) <= 5 and lowered_size(use.program) < 30)
    return rng.choice(methods) if _coupled(use) else None


def _translation_method(rng: random.Random, use: Use) -> str | None:
    return "synthesis" if use.state.has(Fact.BOUND) else None


def _scheduling_method(rng: random.Random, use: Use) -> str | None:
    return rng.choice(("alap", "asap")) if is_timed(use.device) and use.state.has(Fact.FLAT | Fact.NO_STORES) else None


def _arguments(use: Use, *leading: str) -> str:
    device, options = use.device, use.options
    arguments = [*leading, f"optimization_level={options.get('optimization_level', 0)!r}"]
    if is_target(device):
        arguments.append("backend=backend" if is_generic(device) else "target=target")
    elif device:
        if device.basis and use.has(Feature.BREAK):
            raise Declined("only a Target can list break and continue")
        arguments += ["basis_gates=basis"] * bool(device.basis) + ["coupling_map=coupling_map"] * bool(device.edges)
    if "scheduling_method" in options and not is_timed(device):
        raise Declined("scheduling needs durations")
    if "initial_layout" in options and _coupled(use):
        arguments.append(f"initial_layout={checked_layout(use, 'initial_layout')}")
    if "methods" in options:
        arguments.append(hls_config(use))
    return use.arguments(*arguments, f"seed_transpiler={use['seed']!r}")


def _transpile(use: Use) -> str:
    if "reused" in use.options and "initial_layout" not in use.options and not use.traced:
        both = f"[relative({INPUT}, {use['reused']!r}), {INPUT}]"
        return f"compiled = transpile({_arguments(use, both)}, num_processes=1)[1]"
    return f"compiled = transpile({_arguments(use, INPUT)}{CALLBACK})"


def _pass_manager(use: Use) -> str:
    lines = [f"manager = {use.entry.name}({_arguments(use)})"]
    if "repeated_stage" in use.options:
        stage = "manager." + use.value("repeated_stage", "")
        lines += [f"if {stage} is not None:", f"    {stage} += {stage}"]
    if kind := use.options.get("reused"):
        lines.append(f"manager.run({INPUT})" if kind is True else f"used_before(manager, relative({INPUT}, {kind!r}))")
    return "\n".join([*lines, f"compiled = manager.run({INPUT}{CALLBACK})"])


def _has_clifford_t_basis(use: Use) -> bool:
    if use.has(Feature.BREAK):
        raise Declined("break and continue are no part of a Clifford+T basis")
    basis = set(use.device.basis) if use.device else set()
    return basis >= {"h", "t", "tdg", "s", "cx"} or ("t" in basis and is_already_native(use))


def _contract(use: Use, synthesised: bool = False) -> Contract:
    exact = use.options.get("optimization_level", 0) < 2 and use.state.has(Fact.NO_MATRICES)
    discrete = use.device and use.device.basis and _DISCRETE.issuperset(use.device.basis)
    synthesised = synthesised or bool(discrete) or "translation_method" in use.options
    contract = EXACT if exact and not synthesised else EXACT.allowing(TWO_QUBIT_SYNTHESIS)
    return replace(contract, zero_inputs=assumes_zeros(use))


def _needs(use: Use) -> int:
    flat = "scheduling_method" in use.options or use.options.get("routing_method") in ("basic", "lookahead")
    return Fact.HONEST_NAMES | (Fact.FLAT if flat else 0) | (Fact.BOUND if "translation_method" in use.options else 0)


def _gives(use: Use) -> int:
    facts = Fact.TRANSLATED | Fact.LOWERED if use.device and use.device.basis else 0
    if _coupled(use):
        facts |= Fact.NARROW | Fact.ROUTED | Fact.DIRECTED
    return facts | (Fact.PADDED | Fact.ALIGNED if "scheduling_method" in use.options else 0)


_COMMON = {
    "optimization_level": Option((1, 2, 2, 3), chance=0.85, keyword=False, simpler=lambda level: range(1, level)),
    "seed": SEED,
    "qubits_initially_zero": Option((False,), chance=0.6, since="1.3"),
    "methods": Option(draw_plugins, chance=0.3, keyword=False),
}
_PLACED = {**_COMMON, "initial_layout": Option(draw_layout, chance=0.2, keyword=False)}
_METHODS = {
    **_PLACED,
    "layout_method": Option(_layout_method, chance=0.35),
    "routing_method": Option(_routing_method, chance=0.35),
    "translation_method": Option(_translation_method, chance=0.12),
    "scheduling_method": Option(_scheduling_method, chance=0.9),
}
_STAGES = {stage: stage for stage in ("init", "routing", "translation", "optimization")}

TRANSPILE = row(
    "transpile",
    _transpile,
    "preset",
    share=0,  # the subjects are its levels
    contract=_contract,
    options={**_METHODS, "reused": Option(("narrower", "lookalike"), chance=0.08, keyword=False, for_lead_ins=False)},
    needs=_needs,
    conditions=[reaches_basis],
    gives=_gives,
    breaks=RESTRUCTURES,
    device=Hardware(coupled=0.55, directed=0.3, disconnected=0.12, target=0.4, timed=0.1, own_basis=0.04),
    moves="layout",
    width=device_width,
    max_size=4000,
)


def _at_level(level: int, share: float) -> Composite:
    def draw(draft: Draft) -> None:
        if draft.rng.random() < 0.05 and draft.state.has(Fact.NO_STORES):
            draft.add(draft.compiler.entry("with_details"))
        draft.add(draft.compiler.entry(TRANSPILE.name), optimization_level=level or None)
        if draft.rng.random() < 0.04:
            draft.add(TRANSPILE)

    return Composite(f"optimization_level_{level}", "preset", share, draw)


LEVELS = [_at_level(level, share) for level, share in enumerate((2, 3, 7, 6))]
PRESETS = (
    TRANSPILE,
    replace(
        TRANSPILE,
        name="generate_preset_pass_manager",
        source=_pass_manager,
        share=4,
        members=lambda step: [Step("transpile", step.options)] if step.options.keys() <= _METHODS.keys() else [],
        options={
            **_METHODS,
            "repeated_stage": Option(_STAGES, chance=0.7, keyword=False),
            "reused": Option((True, *RELATIVES), chance=0.35, keyword=False),
        },
    ),
    replace(
        TRANSPILE,
        name="generate_preset_clifford_t_pass_manager",
        source=_pass_manager,
        share=1.5,
        options=_PLACED,
        needs=Fact.HONEST_NAMES | Fact.BOUND,
        conditions=[_has_clifford_t_basis],
        device=Hardware(
            coupled=0.3, target=0.3, bases=(CLIFFORD_T, ("h", "t", "tdg", "s", "cx"), (*CLIFFORD, "t", "tdg"))
        ),
        max_width=6,
        max_size=60,
        requires="generate_preset_clifford_t_pass_manager",
    ),
    replace(
        TRANSPILE,
        name="generate_preset_pbc_pass_manager",
        source=lambda use: _pass_manager(replace(use, device=None)),
        share=1.5,
        contract=lambda use: _contract(use, synthesised=True),
        options=_COMMON,
        conditions=(),
        gives=0,
        device=None,
        width=None,
        requires="generate_preset_pbc_pass_manager",
    ),
)
