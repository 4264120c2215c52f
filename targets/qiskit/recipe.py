"""Writes steps as Qiskit source: the device, the pass managers, the layouts and the checks of the output."""

from __future__ import annotations

import itertools
import re

from qfuzz.program.features import Feature, features_of
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import Keeps
from qfuzz.targets.qiskit.effects import effect_of
from qfuzz.targets.qiskit.gates import CONTROL_FLOW, JUMPS
from qfuzz.targets.qiskit.hardware import declare, gates_fit_grid, is_target
from qfuzz.targets.qiskit.rows import CALLBACK, INPUT, LAYOUTS
from qfuzz.targets.qiskit.state import Fact
from qfuzz.targets.steps.entry import State, Use
from qfuzz.targets.steps.plan import Plan


def _postconditions(last: Use, state: State) -> list[str]:
    device, checks = last.device, [last.resolve(last.entry.problems)]
    if last.program.bindings:
        checks.append(f"stays_symbolic(compiled, {dict(last.program.bindings[0])!r})")
    if device and device.edges and state.has(Fact.ROUTED):
        directed = ", directed=True" if device.directed and state.has(Fact.DIRECTED) else ""
        checks += [f"uncoupled(compiled, edges{directed})", *["broken_routing(compiled)"] * bool(last.entry.moves)]
    elif last.resolve(last.entry.gives) & Fact.NARROW:
        checks.append("too_wide(compiled)")
    if device and state.has(Fact.TRANSLATED):
        has_sites = "one_gate_per_edge" in device.options or "instructions" in device.options
        by_site = is_target(device) and state.has(Fact.ROUTED | Fact.DIRECTED) and has_sites
        checks.append("unsupported(compiled, target)" if by_site else "outside_basis(compiled, basis)")
        if state.has(Fact.PADDED):
            aligned = ", aligned=True" if state.has(Fact.ALIGNED) and gates_fit_grid(device) else ""
            checks.append(f"(mistimed(compiled, target{aligned}) or misscheduled(compiled, target))")
        elif state.has(Fact.SCHEDULED):
            is_shortest = last.entry.name.endswith("ScheduleAnalysis") and "latency" not in last.options
            checks.append(f"misscheduled(compiled, target{', shortest=True' * is_shortest})")
    return [check for check in checks if check]


def _statements(plan: Plan, effect: str) -> tuple[list[str], list[str]]:
    """The source, and expressions for the layouts that it reports.

    Consecutive passes share a pass manager, so that each sees the properties that earlier ones set. The last step's
    input is kept if `effect` reads it.
    """
    lines: list[str] = []
    layouts: list[str] = []
    for is_pass, run in itertools.groupby(plan.uses, lambda use: use.entry.category == "pass"):
        for group in [list(run)] if is_pass else [[use] for use in run]:
            texts = [plan.sources[use.number - 1] for use in group]
            text, source = texts[0], "compiled" if lines else "circuit"
            reads = set(re.findall(r"\b(?:before|witness)\b", effect)) if group[-1] is plan.uses[-1] else set()
            if is_witnessed := "witness" in reads or (reads and len(group) > 1):
                texts.insert(-1, "(witness := Witness())")
            elif reads:
                lines.append(f"before = {source}")
            if is_pass:
                listed = text if len(texts) == 1 else "\n" + "".join(f"    {member},\n" for member in texts)
                manager = f"PassManager([{listed}])"
                for kind in [use.options["reused"] for use in group if "reused" in use.options][:1]:
                    manager = f"used_before({manager}, relative({INPUT}, {kind!r}))"
                text = f"compiled = {manager}.run({INPUT}{CALLBACK})"
            elif lines and INPUT in text.partition("compiled = ")[2].partition("\n")[2]:
                source = "previous"
                lines.append("previous = compiled")
            tracing = ", ".join(["snapshot", source, "bits", str(plan.program.num_qubits), *layouts])
            lines.append(text.replace(CALLBACK, f", callback=tracer({tracing})" * plan.traced).replace(INPUT, source))
            lines += ["before = witness.circuit"] * bool(is_witnessed and "before" in reads)
            if any(use.entry.moves for use in group):
                is_last = group[-1] is plan.uses[-1]
                layouts.append("compiled.layout" if is_last else f"layout{len(layouts) + 1}")
                lines += [f"{layouts[-1]} = compiled.layout"] * (not is_last)
    return lines, layouts


def write_recipe(plan: Plan) -> Recipe:
    last, program, state, contract = plan.uses[-1], plan.program, plan.state, plan.contract
    effect = effect_of(last)
    lines, layouts = _statements(plan, effect)
    # The other checks take it that the circuit can be read.
    checks = ["malformed(compiled)", " + ".join(_postconditions(last, state)), effect]
    problems = "" if last.entry.reload else " or ".join(filter(None, checks))
    if last.device:
        known = CONTROL_FLOW + ("box",) * last.compiler.since("2.0") + JUMPS * (Feature.BREAK in features_of(program))
        flat = all(use.state.has(Fact.FLAT) for use in plan.uses) and state.has(Fact.FLAT)
        lines[:0] = declare(last.device, " ".join([*lines, problems]), () if flat else known)
    source, placing = "\n".join(lines) + "\n", ", ".join([str(program.num_qubits), *layouts])
    guard = " and ".join(filter(None, (use.resolve(use.entry.guard) for use in plan.uses)))
    if contract.keeps is Keeps.NOTHING:
        return Recipe(source, contract, problems=problems, guard=guard)
    if reload := last.resolve(last.entry.reload):
        return Recipe(source, contract, last.resolve(last.entry.layout).replace(LAYOUTS, placing), reload=reload)
    layout = f"initial, final = placement(compiled, {placing})\n"
    layout += "final_bits = bits_by_position(compiled, bits)\n" * bool(program.num_bits)
    return Recipe(source, contract, layout, problems, guard)
