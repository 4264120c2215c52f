"""Chaining steps: checking each one's preconditions, and writing the recipe for the whole."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Mapping
from typing import TypeVar

from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program
from qfuzz.targets.compiler import Compiler, Declined, Recipe
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.qiskit.entry import CALLBACK, INPUT, Entry, Export, Use
from qfuzz.targets.qiskit.gates import CONTROL_FLOW, JUMPS
from qfuzz.targets.qiskit.hardware import declare, gates_fit_grid, is_reachable, is_target
from qfuzz.targets.qiskit.state import Fact, State, initial_state, lowered_size
from qfuzz.targets.settings import Device, Settings

T = TypeVar("T")


def resolve(value: T | Callable[[Use], T], use: Use) -> T:
    return value(use) if callable(value) else value


def needs_of(use: Use) -> int:
    return resolve(use.entry.needs, use) | (Fact.HONEST_NAMES if use.entry.category == "pass" else 0)


def with_implied(facts: int, device: Device | None) -> int:
    facts |= Fact.NO_MATRICES if facts & Fact.LOWERED else 0
    return facts | Fact.DIRECTED if facts & Fact.ROUTED and device and not device.directed else facts


def accepts(use: Use) -> bool:
    allowed, names = resolve(use.entry.accepts, use), use.state.names
    return allowed is None or (names is not None and names <= allowed)


def _can_translate(use: Use) -> bool:
    device, names = use.device, use.state.names
    if not (device and device.basis):
        return False
    by_synthesis = use.options.get("translation_method") == "synthesis"
    if names is not None and names.issubset(device.basis) and not device.edges and not by_synthesis:
        return True
    if "clifford_t" in use.entry.name:
        return {"h", "t", "tdg", "s", "cx"}.issubset(device.basis)
    return is_reachable(device.basis, use.state.width > 1 or bool(device.edges), by_synthesis)


def advance(use: Use) -> State:
    """What holds after the step. Raises `Declined` where its preconditions do not hold before it."""
    entry, state, device = use.entry, use.state, use.device
    if not state.has(needs_of(use)) or not accepts(use) or state.width > entry.max_width:
        raise Declined(f"a precondition of {entry.name} does not hold")
    if lowered_size(use.program) > entry.max_size:
        raise Declined(f"the program is too large for {entry.name}")
    if device and entry.hardware and state.width > device.num_qubits and (device.edges or is_target(device)):
        raise Declined("the device is too small")
    gives = resolve(entry.gives, use)
    if gives & (Fact.TRANSLATED | Fact.LOWERED) and not _can_translate(use):
        raise Declined("the circuit cannot be written in this basis")
    facts = with_implied(state.facts & ~(entry.breaks | Fact.UNTOUCHED) | gives, device)
    if entry.category != "pass":  # it ends the pass manager, whose layout goes with it
        facts = facts & ~(Fact.LAID_OUT | Fact.SCHEDULED) | Fact.VIRTUAL
    names = None if entry.breaks & Fact.TRANSLATED else state.names
    if gives & Fact.TRANSLATED and device:
        names = frozenset(device.basis)
        if not names.isdisjoint(("ccx", "ccz", "cswap", "rccx")) and not state.has(Fact.NARROW):
            facts &= ~Fact.NARROW
    return State(facts, entry.width(use) if entry.width else state.width, names)


def _check_device(device: Device | None) -> None:
    if (
        device
        and device.edges is not None
        and len({node for edge in device.edges for node in edge}) < device.num_qubits
    ):
        raise Declined("a coupling map is given by its edges, so each qubit needs one")


def _postconditions(last: Use, state: State) -> list[str]:
    device, checks = last.device, [resolve(last.entry.problems, last)]
    if last.program.bindings:
        checks.append(f"stays_symbolic(compiled, {dict(last.program.bindings[0])!r})")
    if device and device.edges and state.has(Fact.ROUTED):
        directed = ", directed=True" if device.directed and state.has(Fact.DIRECTED) else ""
        checks += [f"uncoupled(compiled, edges{directed})", *["broken_routing(compiled)"] * last.entry.moves]
    elif resolve(last.entry.gives, last) & Fact.NARROW:
        checks.append("too_wide(compiled)")
    if device and state.has(Fact.TRANSLATED):
        by_site = is_target(device) and state.has(Fact.ROUTED | Fact.DIRECTED) and "one_gate_per_edge" in device.options
        checks.append("unsupported(compiled, target)" if by_site else "outside_basis(compiled, basis)")
        if state.has(Fact.PADDED):
            aligned = ", aligned=True" if state.has(Fact.ALIGNED) and gates_fit_grid(device) else ""
            checks.append(f"mistimed(compiled, target{aligned})")
    return [check for check in checks if check]


def uses_of(
    compiler: Compiler, entries: Mapping[str, Entry], program: Program, settings: Settings
) -> tuple[list[Use], State]:
    """Each step in its place, and what holds after the last."""
    _check_device(settings.device)
    state, uses = initial_state(program), []
    for step in settings.steps:
        entry = entries.get(step.name)
        if entry is None:
            raise Declined(f"this release has no {step.name}")
        if not all(key in entry.options and compiler.since(entry.options[key].since) for key in step.options):
            raise Declined(f"this release's {step.name} lacks an option")
        uses.append(Use(entry, step.options, state, settings.device, program, compiler))
        state = advance(uses[-1])
    return uses, state


def _statements(uses: list[Use], traced: bool) -> tuple[list[str], list[str]]:
    """The source, and expressions for the layouts that it reports.

    Consecutive passes share a pass manager, so that each sees the properties that earlier ones set.
    """
    lines: list[str] = []
    layouts: list[str] = []
    for is_pass, run in itertools.groupby(uses, lambda use: use.entry.category == "pass"):
        for group in [list(run)] if is_pass else [[use] for use in run]:
            texts = [use.entry.write(use) for use in group]
            text, source = texts[0], "compiled" if lines else "circuit"
            if is_pass:
                listed = text if len(texts) == 1 else "\n" + "".join(f"    {member},\n" for member in texts)
                text = f"compiled = PassManager([{listed}]).run({INPUT}{CALLBACK})"
            elif lines and INPUT in text.partition("compiled = ")[2].partition("\n")[2]:
                source = "previous"
                lines.append("previous = compiled")
            tracing = ", ".join(["snapshot", source, "bits", str(uses[0].state.width), *layouts])
            lines.append(text.replace(CALLBACK, f", callback=tracer({tracing})" * traced).replace(INPUT, source))
            if any(use.entry.moves for use in group):
                is_last = group[-1] is uses[-1]
                layouts.append("compiled.layout" if is_last else f"layout{len(layouts) + 1}")
                lines += [f"{layouts[-1]} = compiled.layout"] * (not is_last)
    return lines, layouts


def _exported(source: str, contract: Contract, export: Export, placing: str) -> Recipe:
    registers = "[] if exported.layout else exported.qregs" if export.physical else "exported.qregs"
    layout = (
        f"initial, final = (\n    declared_places(wires, exported.qubits, {registers}, {export.loose_first})\n"
        f"    for wires in placement(exported, {placing})\n)\n"
        "final_bits = bits_by_position(exported, bits)\n"
        f"final_bits = declared_places(final_bits, exported.clbits, exported.cregs, {export.loose_first})\n"
        "final_symbols = [symbol.name for symbol in exported.parameters]\n"
    )
    reload = (
        f"compiled = {export.reload}\n"
        "compiled.add_bits([Qubit() for _ in range(exported.num_qubits - compiled.num_qubits)])\n"
        "initial, final = ([compiled.qubits[place] for place in places] for places in (initial, final))\n"
        "final_bits = [None if place is None else compiled.clbits[place] for place in final_bits]\n"
    )
    return Recipe(source, contract, layout, reload=reload)


def write_recipe(uses: list[Use], state: State, traced: bool = False) -> Recipe:
    last, program = uses[-1], uses[-1].program
    if any(use.entry.export for use in uses[:-1]):
        raise Declined("nothing follows an export")
    contract = functools.reduce(operator.and_, [resolve(use.entry.contract, use) for use in uses])
    lines, layouts = _statements(uses, traced)
    # The other checks take it that the circuit can be read.
    checks = ["malformed(compiled)", " + ".join(_postconditions(last, state))]
    problems = "" if last.entry.export else " or ".join(filter(None, checks))
    if last.device:
        known = CONTROL_FLOW + ("box",) * last.compiler.since("2.0") + JUMPS * (Feature.BREAK in features_of(program))
        flat = all(use.state.has(Fact.FLAT) for use in uses) and state.has(Fact.FLAT)
        lines[:0] = declare(last.device, " ".join([*lines, problems]), () if flat else known)
    source, placing = "\n".join(lines) + "\n", ", ".join([str(program.num_qubits), *layouts])
    if contract.keeps is Keeps.NOTHING:
        return Recipe(source, contract, problems=problems)
    if last.entry.export:
        return _exported(source, contract, last.entry.export, placing)
    layout = f"initial, final = placement(compiled, {placing})\n"
    layout += "final_bits = bits_by_position(compiled, bits)\n" * bool(program.num_bits)
    return Recipe(source, contract, layout, problems)
