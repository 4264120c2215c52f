"""Chaining steps: checking each one's preconditions, and writing the recipe for the whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program
from qfuzz.targets.compiler import Compiler, Declined, Recipe
from qfuzz.targets.contract import EXACT, Keeps
from qfuzz.targets.qiskit.entry import Entry, Use
from qfuzz.targets.qiskit.gates import CONTROL_FLOW, JUMPS
from qfuzz.targets.qiskit.hardware import declare, is_target
from qfuzz.targets.qiskit.state import Fact, State, initial_state, lowered_size
from qfuzz.targets.settings import Device, Settings

T = TypeVar("T")


def resolve(value: T | Callable[[Use], T], use: Use) -> T:
    return value(use) if callable(value) else value


def needs_of(use: Use) -> int:
    return resolve(use.entry.needs, use) | (Fact.HONEST_NAMES if use.entry.category == "pass" else 0)


def with_implied(facts: int, device: Device | None) -> int:
    return facts | Fact.DIRECTED if facts & Fact.ROUTED and device and not device.directed else facts


def accepts(use: Use) -> bool:
    allowed, names = use.entry.accepts, use.state.names
    return allowed is None or (names is not None and names <= allowed)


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
    facts = with_implied(state.facts & ~entry.breaks | gives, device)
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
    if not state.has(Fact.FLAT | Fact.NO_STORES):
        checks.append("malformed(compiled)")
    if device and device.edges and state.has(Fact.ROUTED):
        directed = ", directed=True" if device.directed and state.has(Fact.DIRECTED) else ""
        checks.append(f"uncoupled(compiled, edges{directed})")
    elif resolve(last.entry.gives, last) & Fact.NARROW:
        checks.append("too_wide(compiled)")
    if device and state.has(Fact.TRANSLATED):
        by_site = is_target(device) and state.has(Fact.ROUTED | Fact.DIRECTED) and "one_gate_per_edge" in device.options
        checks.append("unsupported(compiled, target)" if by_site else "outside_basis(compiled, basis)")
        if state.has(Fact.PADDED):
            checks.append(f"mistimed(compiled, target{', aligned=True' if state.has(Fact.ALIGNED) else ''})")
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


def write_recipe(uses: list[Use], state: State, traced: bool = False) -> Recipe:
    """Consecutive passes share a pass manager, so that each sees the properties that earlier ones set."""
    last, contract = uses[-1], EXACT
    width = last.program.num_qubits
    lines: list[str] = []
    members: list[str] = []
    layouts: list[str] = []
    moves = False
    for index, use in enumerate(uses):
        contract &= resolve(use.entry.contract, use)
        text, moves = use.entry.write(use), moves or use.entry.moves
        if use.entry.category == "pass":
            members.append(text)
            if use is not last and uses[index + 1].entry.category == "pass":
                continue
            listed = members[0] if len(members) == 1 else "\n" + "".join(f"    {member},\n" for member in members)
            text, members = f"compiled = PassManager([{listed}]).run(CIRCUITCALLBACK)", []
        source = "compiled" if lines else "circuit"
        if lines and "CIRCUIT" in text.partition("compiled = ")[2].partition("\n")[2]:
            source = "previous"
            lines.append("previous = compiled")
        callback = f", callback=tracer({', '.join(['snapshot', source, str(width), *layouts])})" if traced else ""
        lines.append(text.replace("CALLBACK", callback).replace("CIRCUIT", source))
        if moves:
            layouts.append("compiled.layout" if use is last else f"layout{len(layouts) + 1}")
            lines += [f"{layouts[-1]} = compiled.layout"] * (use is not last)
        moves = False
    problems = " + ".join(_postconditions(last, state))
    if last.device:
        known = CONTROL_FLOW + ("box",) * last.compiler.since("2.0")
        known += JUMPS * (Feature.BREAK in features_of(last.program))
        flat = state.has(Fact.FLAT) and uses[0].state.has(Fact.FLAT)
        lines[:0] = declare(last.device, " ".join([*lines, problems]), () if flat else known)
    layout = ""
    if contract.keeps is not Keeps.NOTHING:
        layout = f"initial, final = placement({', '.join(['compiled', str(width), *layouts])})\n"
        layout += "final_bits = bits_by_position(compiled, bits)\n" * bool(last.program.num_bits)
    return Recipe("\n".join(lines) + "\n", contract, layout, problems)
