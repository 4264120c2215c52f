"""The steps that put a circuit on a machine: `compile`, and the passes for placement, layout and routing."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.program.form import Data
from qfuzz.program.walk import count_ops
from qfuzz.targets.bqskit.allowances import APPROXIMATE, INSTANTIATION
from qfuzz.targets.bqskit.passes import GATE_SET, input_of, running
from qfuzz.targets.bqskit.state import Fact
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.devices import components, draw_device
from qfuzz.targets.settings import Device, Step
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import OFF, Option

MAPPINGS = "initial, final = data.initial_mapping, data.final_mapping"
_ROUTER = "GeneralizedSabreRoutingPass"
_SABRE = {
    "decay_delta": Option((0.0, 0.1), chance=0.2),
    "decay_reset_on_gate": replace(OFF, chance=0.2),
    "extended_set_size": Option((0, 1), chance=0.3),
}


def _device(rng: random.Random, use: Use) -> Device:
    device = draw_device(rng, use.state.width)
    return device if device.num_qubits <= use.state.width + 3 else Device(use.state.width)


def _model(use: Use) -> str:
    device = use.device or Device(use.state.width)
    edges = None if device.edges is None else list(device.edges)
    if device.num_qubits < use.state.width or (edges is not None and len(components(device.num_qubits, edges)) > 1):
        raise Declined("the machine is too small, or not connected")
    gates = f", gate_set={use.value('gateset', None)}" if "gateset" in use.options else ""
    return f"model = MachineModel({device.num_qubits}{f', {edges}' * (edges is not None)}{gates})"


def _mapping(name: str, within: str = "{}", options: Mapping[str, Any] | None = None, **fields: Any) -> Entry:
    """`within` has `{}` for the pass. As in BQSKit's own workflows, the final measurements are taken out first."""
    on_runtime, leading = fields.pop("on_runtime", False), fields.pop("leading", "")

    def source(use: Use) -> str:
        passes = f"SetModelPass(model), {within.format(f'{name}({use.arguments(leading)})')}, ApplyPlacement()"
        if not use.state.has(Fact.UNITARY):
            passes = f"ExtractMeasurements(), {passes}, RestoreMeasurements()"
        return f"{_model(use)}\n{running(use, passes, on_runtime)}"

    return Entry(
        name,
        source,
        contract=UP_TO_PHASE,
        options=options or {},
        needs=Fact.FLAT,
        device=_device,
        layout=MAPPINGS,
        last=True,
        conditions=[lambda use: not use.has(Feature.MID_MEASURE)],
        max_width=fields.pop("max_width", 12),
        **fields,
    )


def _keywords(use: Use) -> str:
    return use.keywords("optimization_level", "max_synthesis_size", "seed")


def _compile(use: Use) -> str:
    circuit = input_of(use)
    call = f"compiled, initial, final = bqskit.compile({circuit}, model{_keywords(use)}, with_mapping=True, compiler=compiler)"  # noqa: E501
    if use.traced:
        workflow = f"build_workflow({circuit}, model{_keywords(use)})"
        call = f"compiled, data = traced(compiler, {circuit}, {workflow}, snapshot)\n    {MAPPINGS}"
    return f"{_model(use)}\nwith Runtime() as compiler:\n    {call}"


def _is_affordable(use: Use) -> bool:
    """From level 3 on every block is synthesised afresh, which takes many seconds for one on three qubits."""
    is_wide = min(use["max_synthesis_size"], use.state.width) > 2
    return count_ops(use.program) <= (6 if is_wide else 12) and not (is_wide and use["optimization_level"] > 2)


def _at_level(level: int, draft: Draft) -> None:
    size = 2 if level > 2 or draft.rng.random() < 0.6 else None
    draft.add_subject(draft.compiler.entry("compile"), optimization_level=level, max_synthesis_size=size)


def _in_compile(step: Step) -> list[Step]:
    return [Step("ExtractMeasurements"), Step(_ROUTER), Step("QuickPartitioner", Data(block_size=2))]


COMPILE = Entry(
    "compile",
    _compile,
    "preset",
    share=0,
    # Retargeting comes before and after routing, and the higher levels optimise after that.
    contract=lambda use: APPROXIMATE.allowing(*[INSTANTIATION] * min(use["optimization_level"], 3)),
    options={
        "optimization_level": Option((2, 3, 4), chance=0, default=1, simpler=lambda level: range(2, level)),
        "max_synthesis_size": Option((2,), chance=0, default=3),
        "seed": Option((1, 2, 3), chance=0.05),  # BQSKit starts a process whenever it sets a seed
        "gateset": GATE_SET,
    },
    needs=Fact.NARROW | Fact.NAMED,
    conditions=[_is_affordable],
    max_width=5,
    device=_device,
    problems="foreign_gates(compiled, model) + uncoupled(compiled, model)",
    last=True,
    members=_in_compile,
)
LEVELS = [
    Composite(f"compile:{level}", "preset", share, partial(_at_level, level))
    for level, share in enumerate((4, 2, 1, 2), start=1)
]
_PLACED = "GreedyPlacementPass(), {}"
MAPPING = (
    COMPILE,
    _mapping("TrivialPlacementPass", share=0.2),
    _mapping("GreedyPlacementPass", share=0.4),
    _mapping("StaticPlacementPass", share=0.4, max_width=6),
    _mapping("GeneralizedSabreLayoutPass", _PLACED, {"total_passes": Option((2,)), **_SABRE}),
    _mapping(
        _ROUTER,
        "GreedyPlacementPass(), GeneralizedSabreLayoutPass(), {}",
        _SABRE,
        problems=lambda use: "uncoupled(compiled, model)" * use.state.has(Fact.NARROW),
        share=2,
    ),
    # These two run a workflow on copies, and must hand on what it found.
    _mapping("DoThenDecide", _PLACED, leading=f"lambda old, new: False, {_ROUTER}()", share=0.3),
    _mapping("ParallelDo", _PLACED, leading=f"[{_ROUTER}()], lambda one, other: False", on_runtime=True, share=0.3),
)
