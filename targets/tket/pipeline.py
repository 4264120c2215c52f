"""Follows a circuit through steps: checks each one's preconditions, and writes its source."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from qfuzz.program import form
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Program
from qfuzz.program.walk import walk_deep
from qfuzz.targets.choices import require_listed
from qfuzz.targets.compiler import Declined, HostInfo, Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Device, Step
from qfuzz.targets.tket.entry import (
    BOX_FILTERS,
    Entry,
    Site,
    State,
    Trait,
    keyword_source,
    op_types,
    same_gates,
    text_of,
)
from qfuzz.targets.tket.render import Rendering

_TRAIT_OF = {
    Feature.WIDE_GATES: Trait.WIDE_GATES,
    Feature.BARRIER: Trait.BARRIERS,
    Feature.SYMBOLS: Trait.SYMBOLS,
    Feature.MEASURE: Trait.MEASUREMENTS,
    Feature.MID_MEASURE: Trait.MID_MEASUREMENTS,
    Feature.RESET: Trait.RESETS,
    Feature.IF: Trait.CONDITIONS,
    Feature.ASSIGN: Trait.CLASSICAL,
    Feature.EXPRESSIONS: Trait.CLASSICAL,
    Feature.ELSE: Trait.CLASSICAL,
}
# What a postcondition may ask about the circuit that its step was given.
_BEFORE_THE_LAST_STEP = {"entanglers": "compiled.n_2qb_gates()", "previous": "compiled.copy()"}
_WIDE_TYPES = frozenset({"CCX", "CSWAP", "BRIDGE", "XXPhase3", "CnX", "PhaseGadget"})


def initial_state(program: Program, rendering: Rendering) -> State:
    found = {Trait.UNROUTED, *(_TRAIT_OF[each] for each in features_of(program) & _TRAIT_OF.keys())}
    if program.num_bits:
        found.add(Trait.BITS)
    if rendering.has_tables:
        found.add(Trait.TABLES)
    if rendering.has_boxes:
        found.add(Trait.BOXES)
        if program.num_qubits > 2 and any(isinstance(op, form.If | form.Box) for op in walk_deep(program.body)):
            found.add(Trait.WIDE_GATES)
    if rendering.has_boxes or "TK2" in rendering.types:
        found.add(Trait.UNNORMALISED)
    return State(frozenset(found), None if rendering.has_boxes else rendering.types, program.num_qubits)


class Pipeline:
    def __init__(
        self, entries: Mapping[str, Entry], info: HostInfo, program: Program, state: State, device: Device | None
    ) -> None:
        self.entries, self.info, self.program, self.device = entries, info, program, device
        self.state, self.contract = state, EXACT
        self.steps: list[Step] = []
        self.lines = ["compiled = circuit.copy()"]
        self.starts: list[str] = []  # the renamings of the wires' inputs so far, and of their outputs
        self.ends: list[str] = []
        self._problems: list[str] = []
        self._unit = self._guard = ""
        self._last: Entry | None = None
        self._verified = False
        self._last_starts_at = 0  # among the lines

    def offers_keyword(self, entry: Entry, keyword: str) -> bool:
        inspected = "." in entry.name or entry.category != "sequence"  # classes do not show their signatures
        return not inspected or not self.info.offers.isdisjoint((f"{entry.name}({keyword})", f"{entry.name}(kwargs)"))

    def site(self, step: Step) -> tuple[Entry, Site]:
        """Raises `Declined` unless the step may come next."""
        entry = self.entries.get(step.name)
        if entry is None:
            raise Declined(f"TKET {self.info.version} has no {step.name}")
        if self._last and self._last.reload:
            raise Declined("nothing can follow an export")
        if unfit := entry.rejects & self.state.traits:
            raise Declined(f"{step.name} does not take a circuit with {min(unfit)}")
        if entry.kind != "pass" and not self.within(entry):
            raise Declined(f"{step.name} does not take these gates")
        if not 0 < self.state.width <= entry.widest or (entry.guard and self.steps):
            raise Declined(f"{step.name} does not take this circuit")
        require_listed(step, entry.keywords if entry.draw else {**entry.keywords, **entry.options})
        options = Data(entry.defaults, **step.options) if step.options else entry.defaults
        site = Site(options, self.state, self.device, self.program, self.info, len(self.steps) + 1)
        if entry.on_device:
            site.architecture()
        return entry, site

    def within(self, entry: Entry) -> bool:
        return entry.accepts is None or (self.state.gates is not None and self.state.gates <= entry.accepts)

    def call(self, entry: Entry, site: Site) -> str:
        """The source of the pass or transform itself."""
        given = [(key, site[key]) for key, choices in entry.keywords.items() if site[key] != choices[0]]
        if not all(self.offers_keyword(entry, key) for key, _ in given):
            raise Declined(f"this release's {entry.name} lacks an option")
        arguments = [text_of(entry.arguments, site), *(keyword_source(*pair) for pair in given)]
        call = f"{entry.name}({', '.join(filter(None, arguments))})"
        return f"BasePass.from_dict({call}.to_dict())" if site.options.get("serialised") else call

    def add(self, step: Step) -> None:
        entry, site = self.site(step)
        problems, self._verified = [text_of(entry.problems, site)], False
        self._last_starts_at = len(self.lines)
        problems += ["changed_entanglers(compiled, entanglers)"] * entry.singles_only
        if entry.kind == "pass":
            self._apply_pass(entry, site)
            self._verified = bool(site.options.get("verified")) and Trait.BOXES not in site.state.traits
            problems += ["unmet(compiled, tested)"] * self._verified
        else:
            call = text_of(entry.arguments, site) if entry.kind == "statements" else self.call(entry, site)
            self.lines.append(call if entry.kind == "statements" else f"{call}.apply(compiled)")
            self._unit = ""
            if entry.maps:
                name = f"{entry.maps}{site.number}"
                self.ends.append(name)
                if entry.maps == "renamed":
                    self.starts.append(name)
                elif Trait.FEWER_QUBITS in site.state.traits:
                    # A unit's maps still list a removed qubit, which has to count as gone at both ends.
                    self.starts.append(f"{{unit: unit for unit in [*{name}, *compiled.bits]}}")
        self.state = _after(entry, site)
        if self.state.gates is not None and entry.gives is not same_gates:
            problems.insert(0, f"outside_basis(compiled, {op_types(self.state.gates)})")
        if Trait.UNROUTED not in self.state.traits:
            problems.insert(0, "uncoupled(compiled, architecture)")
        self.contract &= entry.contract(site.options) if callable(entry.contract) else entry.contract
        self._problems, self._last = [problem for problem in problems if problem], entry
        self._guard = self._guard or text_of(entry.guard, site)
        self.steps.append(step)

    def _apply_pass(self, entry: Entry, site: Site) -> None:
        """Once a pass has needed a `CompilationUnit`, those that follow it share that."""
        self.lines.append(f"tested = {self.call(entry, site)}")
        if entry.maps and not self._unit:
            self._unit = f"unit{site.number}"
            self.lines.append(f"{self._unit} = CompilationUnit(compiled)")
            self.starts.append(f"{self._unit}.initial_map")
            self.ends.append(f"{self._unit}.final_map")
        self.lines.append(f"tested.apply({self._unit or 'compiled'})")
        if self._unit:
            self.lines.append(f"compiled = {self._unit}.circuit")

    def places(self, *further: str) -> tuple[str, str, str]:
        """The source of `initial`, `final` and `final_bits`; `further` names a unit that is still being compiled."""
        starts = [*self.starts, *(f"{unit}.initial_map" for unit in further)]
        ends = [*self.ends, *(f"{unit}.final_map" for unit in further)]
        return _followed("qubits", starts), _followed("qubits", ends), _followed("bits", starts)

    def source(self) -> str:
        """A pass keeps its name only where its postconditions are checked."""
        lines = list(self.lines)
        for name, value in _BEFORE_THE_LAST_STEP.items():
            if any(f", {name}" in problem for problem in self._problems):
                lines.insert(self._last_starts_at, f"{name} = {value}")
        named = [at for at, line in enumerate(lines) if line.startswith("tested = ")]
        for at in reversed(named[:-1] if self._verified else named):
            use = next(later for later in range(at, len(lines)) if lines[later].startswith("tested.apply"))
            lines[use] = lines[use].replace("tested", lines[at].removeprefix("tested = "), 1)
            del lines[at]
        if self.uses_device and self.device:
            lines.insert(0, f"architecture = Architecture({list(self.device.edges or ())})")
        return "\n".join(lines) + "\n"

    @property
    def uses_device(self) -> bool:
        return any(self.entries[step.name].on_device for step in self.steps)

    def recipe(self) -> Recipe:
        last = self._last
        layout = ""
        if self.ends or (last and last.layout):
            layout = "initial = {}\nfinal = {}\nfinal_bits = {}\n".format(*self.places())
        if last and last.reload:
            return Recipe(
                self.source(), self.contract, layout + last.layout, "", self._guard, f"{last.reload}\n{layout}"
            )
        problems = " or ".join(["malformed(compiled)", *self._problems])
        return Recipe(self.source(), self.contract, layout, problems, self._guard)


def _followed(units: str, maps: list[str]) -> str:
    return f"followed({units}, {', '.join(maps)})" if maps else units


def _after(entry: Entry, site: Site) -> State:
    before = site.state
    found = set(before.traits - entry.removes)
    adds = set(entry.adds)
    if Trait.MEASUREMENTS not in found:
        adds -= {Trait.MID_MEASUREMENTS, Trait.CLASSICAL}
    if site.options.get("allow_swaps"):
        adds.add(Trait.WIRE_SWAPS)
    elif "allow_swaps" in site.options:
        adds.discard(Trait.WIRE_SWAPS)
    stays_coupled = entry.keeps_coupling or (entry.name in _LOCAL_WITHOUT_SWAPS and Trait.WIRE_SWAPS not in adds)
    if not stays_coupled and Trait.UNROUTED not in entry.removes:
        adds.add(Trait.UNROUTED)
    gates = entry.gives(site) if callable(entry.gives) else entry.gives
    if Trait.BOXES in entry.removes and Trait.BOXES not in before.traits:
        gates, adds = before.gates, set()
        found |= {Trait.UNROUTED}
    found |= adds
    if any(map(site.options.get, BOX_FILTERS)):
        found |= before.traits & {Trait.BOXES}
    if Trait.BITS in before.traits and before.traits & {Trait.MEASUREMENTS, Trait.CONDITIONS, Trait.CLASSICAL}:
        found.add(Trait.BITS)
    if Trait.BOXES in before.traits and Trait.BOXES in found:  # what a box holds is left as it was
        found |= before.traits & {Trait.WIDE_GATES, Trait.BARRIERS, Trait.BITS}
        gates = None
    if Trait.UNNORMALISED not in entry.removes and entry.gives is not same_gates:
        found.discard(Trait.UNNORMALISED) if gates is not None and "TK2" not in gates else found.add(Trait.UNNORMALISED)
    if (
        gates is not None
        and entry.gives is not same_gates
        and not gates & _WIDE_TYPES
        and entry.name != "DecomposeBoxes"
    ):
        found.discard(Trait.WIDE_GATES)
    width = site.device.num_qubits if entry.on_device and entry.maps and site.device else before.width
    width += len(site.options.get("control_state", ()))
    return replace(before, traits=frozenset(found), gates=gates, width=width)


_LOCAL_WITHOUT_SWAPS = ("KAKDecomposition", "AutoRebase", "DecomposeTK2")
