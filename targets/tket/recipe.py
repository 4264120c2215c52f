"""Writes steps as pytket source, and follows the qubits through the maps that they report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from qfuzz.targets.compiler import Recipe
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.entry import Use
from qfuzz.targets.steps.plan import Plan
from qfuzz.targets.tket.rows import call, op_types
from qfuzz.targets.tket.state import Fact, same_gates

# What a postcondition may ask about the circuit that its step was given.
_BEFORE_THE_LAST_STEP = {"entanglers": "compiled.n_2qb_gates()", "previous": "compiled.copy()"}


class RecipeWriter:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.lines = ["compiled = circuit.copy()"]
        self.starts: list[str] = []  # the renamings of the wires' inputs so far, and of their outputs
        self.ends: list[str] = []
        self._unit = ""

    def recipe(self) -> Recipe:
        plan, last_starts_at = self.plan, 0
        if not plan.uses:
            return Recipe(self._source(), plan.contract, problems="malformed(compiled)")
        last = plan.uses[-1]
        for use, source in zip(plan.uses, plan.sources, strict=True):
            if plan.traced and use is last:
                self._trace(use, source)
            last_starts_at = len(self.lines)
            self._apply(use, source)
        is_verified = bool(last.options.get("verified")) and last.state.has(Fact.NO_BOXES)
        problems = [*filter(None, self._postconditions(last)), *["unmet(compiled, tested)"] * is_verified]
        for name, value in _BEFORE_THE_LAST_STEP.items():
            if any(f", {name}" in problem for problem in problems):
                self.lines.insert(last_starts_at, f"{name} = {value}")
        source, guard = self._source(is_verified), plan.uses[0].resolve(plan.uses[0].entry.guard)
        layout = "initial = {}\nfinal = {}\nfinal_bits = {}\n".format(*self._places())
        if reload := last.resolve(last.entry.reload):
            places = layout + last.resolve(last.entry.layout)
            return Recipe(source, plan.contract, places, guard=guard, reload=f"{reload}\n{layout}")
        return Recipe(source, plan.contract, layout * bool(self.ends), " or ".join(problems), guard)

    def _postconditions(self, last: Use) -> Iterator[str]:
        state = self.plan.state
        yield "malformed(compiled)"
        if state.has(Fact.ROUTED):
            yield "uncoupled(compiled, architecture)"
        if state.gates is not None and last.entry.output_gates is not same_gates:
            yield f"outside_basis(compiled, {op_types(state.gates)})"
        yield last.resolve(last.entry.problems)

    def _apply(self, use: Use, source: str) -> None:
        entry = use.entry
        if entry.kind == "pass":
            self._apply_pass(use, source)
            return
        self.lines.append(source if entry.kind == "statements" else f"{source}.apply(compiled)")
        self._unit = ""
        if entry.moves:
            name = f"{entry.moves}{use.number}"
            self.ends.append(name)
            if entry.moves == "renamed":
                self.starts.append(name)
            elif not use.state.has(Fact.ALL_QUBITS):
                # A unit's maps still list a removed qubit, which has to count as gone at both ends.
                self.starts.append(f"{{unit: unit for unit in [*{name}, *compiled.bits]}}")

    def _apply_pass(self, use: Use, source: str) -> None:
        """Once a pass has needed a `CompilationUnit`, those that follow it share that."""
        self.lines.append(f"tested = {source}")
        if use.entry.moves and not self._unit:
            self._unit = f"unit{use.number}"
            self.lines.append(f"{self._unit} = CompilationUnit(compiled)")
            self.starts.append(f"{self._unit}.initial_map")
            self.ends.append(f"{self._unit}.final_map")
        self.lines.append(f"tested.apply({self._unit or 'compiled'})")
        if self._unit:
            self.lines.append(f"compiled = {self._unit}.circuit")

    def _places(self, *further: str) -> tuple[str, str, str]:
        """The source of `initial`, `final` and `final_bits`; `further` names a unit that is still being compiled."""
        starts = [*self.starts, *(f"{unit}.initial_map" for unit in further)]
        ends = [*self.ends, *(f"{unit}.final_map" for unit in further)]
        return _followed("qubits", starts), _followed("qubits", ends), _followed("bits", starts)

    def _trace(self, use: Use, source: str) -> None:
        """Runs the step on a copy, with a snapshot after each member."""
        if not use.entry.members:
            initial, final, _ = self._places("unit")
            self.lines += [
                "def after(unit, config):",
                "    if 'StandardPass' in config:",
                f"        snapshot(config['StandardPass']['name'], unit.circuit, {initial}, {final})",
                f"{source}.apply(compiled.copy(), lambda unit, config: None, after)",
            ]
            return
        initial, final, _ = self._places()
        self.lines.append("staged = compiled.copy()")
        for member in use.entry.members(Step(use.entry.name, use.options)):
            inner = call(replace(use, entry=use.compiler.entry(member.name), options=member.options))
            self.lines += [f"{inner}.apply(staged)", f"snapshot({member.name!r}, staged, {initial}, {final})"]

    def _source(self, is_verified: bool = False) -> str:
        """A pass keeps its name only where its postconditions are checked."""
        lines, device = self.lines, self.plan.device
        named = [at for at, line in enumerate(lines) if line.startswith("tested = ")]
        for at in reversed(named[:-1] if is_verified else named):
            use = next(later for later in range(at, len(lines)) if lines[later].startswith("tested.apply"))
            lines[use] = lines[use].replace("tested", lines[at].removeprefix("tested = "), 1)
            del lines[at]
        if device and any(use.entry.device for use in self.plan.uses):
            lines.insert(0, f"architecture = Architecture({list(device.edges or ())})")
        return "\n".join(lines) + "\n"


def _followed(units: str, maps: list[str]) -> str:
    return f"followed({units}, {', '.join(maps)})" if maps else units
