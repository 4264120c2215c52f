"""Qiskit's analysis passes. Each must leave the circuit alone and report what a plain count of its operations gives."""

from __future__ import annotations

from typing import Any

from qfuzz.program.features import Feature
from qfuzz.targets.qiskit.hardware import Hardware, is_target
from qfuzz.targets.qiskit.mapping import CHIP, checked_layout, coupled_device, draw_layout
from qfuzz.targets.qiskit.passes import placed_if_chip
from qfuzz.targets.qiskit.rows import on_device, row
from qfuzz.targets.qiskit.state import REMOVES, Fact
from qfuzz.targets.steps.entry import Entry, Text, Use, holding
from qfuzz.targets.steps.options import OFF, Option

_PLAIN = Fact.FLAT | Fact.NO_STORES
_FOUND = "analysis.property_set"
_MAY_BE_ROUTED = (("TrivialLayout",), ("SabreSwap",), ("GateDirection",))
_GRID = Option((2, 8, 16), chance=0.8, default=1)


def _analysis(name: str, found: Text, expected: Text, call: Text = "", setup: Text = "", **fields: Any) -> Entry:
    """`found` reads the pass's result from `{}`, its properties. `setup` lists the passes that go before it."""

    def source(use: Use) -> str:
        return ", ".join(filter(None, [use.resolve(setup), f"(analysis := {use.resolve(call or on_device(''))})"]))

    def problems(use: Use) -> str:
        return f"misreported({use.resolve(found).format(_FOUND)}, {use.resolve(expected)})"

    return row(name, source, **{"share": 0.1, "breaks": 0, "last": True, "problems": problems, **fields})


def _recursing(use: Use) -> str:
    return "recurse=False" * ("recurse" in use.options)


def _is_native(use: Use) -> str:
    return "not unsupported(compiled, target)" if is_target(use.device) else "not outside_basis(compiled, basis)"


def _after_removing_barriers(name: str, watch: str, key: str, **fields: Any) -> Entry:
    expected = "'barrier' not in name_counts(circuit)"
    setup = f"{watch}, RemoveBarriers()" + ", Size()" * ("Size" in watch)
    call = watch.removeprefix("Size(), ")
    return _analysis(name, f"{{}}[{key!r}]", expected, call, setup, first=True, breaks=REMOVES, **fields)


ANALYSES = (
    _analysis("Size", "{}['size']", "unrolled_size(compiled)", "Size(recurse=True)"),
    _analysis("Depth", "{}['depth']", "longest_chain(compiled)", needs=_PLAIN),
    _analysis("Width", "{}['width']", "len(compiled.qubits) + len(compiled.clbits)", needs=Fact.NO_STORES),
    _analysis("NumQubits", "{}['num_qubits']", "len(compiled.qubits)"),
    _analysis("NumTensorFactors", "{}['num_tensor_factors']", "separate_parts(compiled)", needs=_PLAIN),
    _analysis(
        "CountOps",
        "{}['count_ops']",
        lambda use: f"name_counts(compiled, {_recursing(use)})",
        options={"recurse": OFF},
    ),
    _analysis(
        "ContainsInstruction",
        "[{0}['contains_cx'], {0}['contains_measure']]",
        lambda use: f"[name in name_counts(compiled, {_recursing(use)}) for name in ('cx', 'measure')]",
        on_device("['cx', 'measure']"),
        options={"recurse": OFF},
    ),
    _analysis(
        "DAGLongestPath",
        "sum(hasattr(node, 'op') and bool(node.qargs) for node in {}['dag_longest_path'])",
        "longest_chain(compiled)",
        needs=_PLAIN,
    ),
    _analysis(
        "CountOpsLongestPath",
        "sum(count for name, count in {}['count_ops_longest_path'].items() if name != 'global_phase')",
        "longest_chain(compiled)",
        needs=_PLAIN,
    ),
    _analysis(
        "ResourceEstimation",
        "[{0}['size'], {0}['depth'], {0}['num_tensor_factors']]",
        "[len(compiled.data), longest_chain(compiled), separate_parts(compiled)]",
        needs=_PLAIN,
    ),
    _after_removing_barriers("FixedPoint", "Size(), FixedPoint('size')", "size_fixed_point", needs=Fact.FLAT),
    _after_removing_barriers("DAGFixedPoint", "DAGFixedPoint()", "dag_fixed_point", needs=Fact.LOWERED),
    _analysis(
        "GatesInBasis",
        "{}['all_gates_in_basis']",
        _is_native,
        on_device(None, "basis", "target=target"),
        share=0.3,
        needs=placed_if_chip,
        device=Hardware(coupled=0.3, directed=0.5, target=0.5, fixed_angles=0),
        before=((), ("BasisTranslator",), ("BasisTranslator",)),
    ),
    _analysis(
        "CheckMap",
        "{}['is_swap_mapped']",
        "not uncoupled(compiled, edges)",
        on_device(None, "coupling_map", "target"),
        share=0.3,
        needs=Fact.NARROW | Fact.LAID_OUT,
        conditions=[coupled_device],
        device=CHIP,
        before=_MAY_BE_ROUTED,
    ),
    _analysis(
        "CheckGateDirection",
        "{}['is_direction_mapped']",
        "not uncoupled(compiled, edges, directed=True)",
        on_device(None, "coupling_map"),
        share=0.3,
        needs=Fact.NARROW | Fact.LAID_OUT,
        device=Hardware(coupled=1, directed=0.8),
        before=_MAY_BE_ROUTED,
    ),
    _analysis(
        "Layout2qDistance",
        "{}['layout_score']",
        lambda use: f"detours(compiled, {checked_layout(use, 'layout')}, edges)",
        on_device(None, "coupling_map"),
        lambda use: f"SetLayout({checked_layout(use, 'layout')})",
        options={"layout": Option(draw_layout, chance=1, keyword=False)},
        needs=Fact.FLAT | Fact.VIRTUAL,
        device=CHIP,
    ),
    _analysis(
        "InstructionDurationCheck",
        "{}['reschedule_required']",
        lambda use: (
            "any(item.params[0] % grid for item in compiled.data if item.name == 'delay'"
            f" for grid in ({use['acquire_alignment']!r}, {use['pulse_alignment']!r}))"
        ),
        setup="TimeUnitConversion(InstructionDurations(dt=1e-9))",
        options={"acquire_alignment": _GRID, "pulse_alignment": _GRID},
        needs=Fact.FLAT | Fact.BOUND,
        breaks=REMOVES,
        wants=holding(Feature.DELAY),
    ),
    _analysis(
        "CommutationAnalysis",
        "",
        "",
        share=0.5,
        problems=f"wrongly_grouped(compiled, {_FOUND}['commutation_set'])",
        needs=Fact.FLAT | Fact.BOUND | Fact.LOWERED,
        max_size=60,
    ),
)
