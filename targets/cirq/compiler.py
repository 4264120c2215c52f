"""Cirq as a target."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from qfuzz.program import form, qasm
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Data, Program, per_program
from qfuzz.program.walk import walk_deep
from qfuzz.targets.choices import require_listed
from qfuzz.targets.cirq.entry import Entry, Use, is_unitary_program, measures, narrow_gates, text_of, unconditional
from qfuzz.targets.cirq.formats import FORMATS
from qfuzz.targets.cirq.gates import PROFILE_GATES
from qfuzz.targets.cirq.operations import FOR_QUDITS, OPERATIONS, PREPARATIONS
from qfuzz.targets.cirq.own_passes import OWN_PASSES
from qfuzz.targets.cirq.passes import PASSES, SKIPPED
from qfuzz.targets.cirq.presets import ADDITIONAL_GATES, GATESET_SHARES, PRESET, PRESETS, foreign_options
from qfuzz.targets.cirq.refusals import REFUSALS
from qfuzz.targets.cirq.render import render
from qfuzz.targets.cirq.routing import ROUTER, ROUTING
from qfuzz.targets.cirq.simulators import CirqSimulators
from qfuzz.targets.cirq.synthesis import SYNTHESIS
from qfuzz.targets.compiler import Compiler, Declined, HostInfo, Recipe, Subject
from qfuzz.targets.contract import EXACT, Contract, Keeps
from qfuzz.targets.devices import draw_device
from qfuzz.targets.nesting import shallow
from qfuzz.targets.settings import Settings, Step

SEQUENCE = "sequence"
_SHARES = {"preset": 25.0, "pass": 40.0, "operation": 8.0, "synthesis": 5.0, "format": 12.0}
_SEQUENCE_SHARE = 10.0
_ABSENT = {Feature.WHILE, Feature.BREAK, Feature.ASSIGN, Feature.VARIABLES, Feature.OPAQUE}
# Now and then, a pass gets its circuit in another form first.
_VARIATIONS = (
    ("Circuit.freeze", 0.04),
    ("add_qutrit", 0.1),
    ("measure_single_paulistring", 0.06),
    ("ControlledOperation", 0.02),
    ("inverse", 0.02),
)


_HEAVY = 200  # repeated rounds of a gate set take seconds on heavier programs


@per_program
def _weight(program: Program) -> int:
    """Roughly the number of gates after decomposition."""
    return sum(4 ** len(op.qubits) // 2 for op in walk_deep(program.body) if isinstance(op, form.Gate))


_FAMILIES = (
    r"^decompose(_once)?$|expand_composite|to_qasm",
    r"^merge_(k|operations|single_qubit_gates)",
    r"[._]insert$|greedy_earliest",
    r"frontier",
    r"qubit_matrix_to|from_matrix|kak|shannon",
    r"Simulator",
    r"^with_|^CircuitOperation$",  # all rename keys
    r"prepare_two_qubit_state",
)
_FURTHER_CHOICES = {"seed": (), "gateset": GATESET_SHARES, "additional_gates": ADDITIONAL_GATES}


class Cirq(Compiler):
    name = "cirq"
    title = "Cirq"
    distribution = "cirq-core"
    companions = ("ply",)
    oldest = "1.4"
    adapter = "qfuzz.targets.cirq.hosted.adapter"
    packages = ("cirq",)
    extras = (CirqSimulators,)
    importers = ("circuit_from_qasm",)
    exporters = ("Circuit.to_qasm",)
    dialect = qasm.CIRQ
    kind_refusals = r"Unable to convert|Cannot output operation|must only have ops that act on"
    size_measures = (
        "sum(len(op.qubits) == 2 for op in compiled.all_operations())",
        "len(cirq.Circuit(compiled.all_operations()))",
    )
    own_passes = OWN_PASSES
    wide_proofs = True
    pairing = "qfuzz.targets.cirq.hosted.pairing"
    profile = Profile(
        "cirq", PROFILE_GATES, frozenset(Feature) - _ABSENT, measure_before_read=True, unconditional=(form.Measure,)
    )
    refusals = REFUSALS
    deliberate = ("ValueError", "NotImplementedError", "QasmException")
    skipped = SKIPPED
    plain_matrices = (
        "circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)",
        "compiled.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)",
    )
    hashes_addresses = True
    binder = "resolve_parameters"
    seconds_per_program = 0.08
    families = _FAMILIES
    report_fields = (
        "Tell us the version of Cirq where this happens",
        "Describe the issue",
        "Explain how to reproduce the bug or problem",
        "Expected",
    )

    def __init__(self, info: HostInfo) -> None:
        super().__init__(info)
        self._rendering = per_program(lambda program: render(program, info.names))

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        entries = (*PRESETS, *PASSES, *ROUTING, *OPERATIONS, *PREPARATIONS, *SYNTHESIS, *FORMATS)
        return {entry.name: entry for entry in entries if not entry.requires or entry.requires in self.info.names}

    @cached_property
    def _chainable(self) -> list[Entry]:
        return [entry for entry in self._entries.values() if entry.category in ("preset", "pass", "operation")]

    def list_subjects(self) -> Iterator[Subject]:
        entries = [entry for entry in self._entries.values() if entry not in PREPARATIONS]
        for entry in entries:
            total = sum(other.share for other in entries if other.category == entry.category)
            rest = 1 - sum(GATESET_SHARES.values()) if entry.name == PRESET else 1
            yield Subject(entry.name, entry.category, _SHARES[entry.category] * rest * entry.share / total)
        for name, share in GATESET_SHARES.items():
            yield Subject(name, "preset", _SHARES["preset"] * share)
        yield Subject(SEQUENCE, "sequence", _SEQUENCE_SHARE)

    def render(self, program: Program) -> str:
        return shallow(self._rendering(program).source)

    def render_stepwise(self, program: Program) -> str:
        return render(program, self.info.names, stepwise=True).source

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        steps = self._draw_sequence(program, rng) if subject == SEQUENCE else self._draw_alone(subject, program, rng)
        if all(step.name != ROUTER for step in steps):
            return Settings(tuple(steps))
        directed = self.since("1.7") and rng.random() < 0.08
        device = draw_device(rng, program.num_qubits, directed=directed)
        if device.num_qubits > program.num_qubits + 4:  # scattered qubits would draw in too many others to simulate
            steps = [replace(step, options=step.options.without("placement_seed")) for step in steps]
        return Settings(tuple(steps), device)

    def _draw_alone(self, subject: str, program: Program, rng: random.Random) -> list[Step]:
        entry = self._entries[PRESET if subject in GATESET_SHARES else subject]
        steps = self._draw_prepared(entry, program, rng, subject)
        if entry.category in ("preset", "pass", "format") or entry.name.startswith("decompose"):
            for name, chance in _VARIATIONS:
                if rng.random() < chance:
                    varied = [self._draw_step(self._entries[name], program, rng), *steps]
                    if self._is_worthwhile(varied[0], program) and self._can_chain(varied):
                        return varied
        return steps

    def _draw_sequence(self, program: Program, rng: random.Random) -> list[Step]:
        steps: list[Step] = []
        length, weights = rng.randint(2, 4), [entry.share for entry in self._chainable]
        for entry in rng.choices(self._chainable, weights, k=8):
            step = self._draw_step(entry, program, rng)
            longer = [*steps, *(self._preparation(entry, program, rng) if entry.name == ROUTER else ()), step]
            if len(steps) < length and self._can_chain(longer) and self._is_worthwhile(step, program):
                steps = longer
        if len(steps) < 2:
            raise Declined("too few steps apply to this program")
        return steps

    def _draw_prepared(self, entry: Entry, program: Program, rng: random.Random, subject: str) -> list[Step]:
        step = self._draw_step(entry, program, rng, subject)
        if not self._is_worthwhile(step, program):
            raise Declined(f"{entry.name} does not apply to this program")
        return [*self._preparation(entry, program, rng), step]

    def _preparation(self, entry: Entry, program: Program, rng: random.Random) -> list[Step]:
        return [Step(name, Data(options)) for name, options in entry.before(rng, program)] if entry.before else []

    def _draw_step(self, entry: Entry, program: Program, rng: random.Random, subject: str = "") -> Step:
        drawn: dict[str, Any] = {
            name: choice(rng, program) if callable(choice) else rng.choice(choice)
            for name, choice in entry.options.items()
        }
        if entry.name == PRESET:
            drawn["gateset"] = subject if subject in GATESET_SHARES else drawn["gateset"]
            drawn.update(dict.fromkeys(foreign_options(drawn["gateset"] or "CZTargetGateset")))
            if drawn["preserve_moment_structure"] is None or not self.since("1.5"):
                drawn["reorder_operations"] = None
            if _weight(program) > _HEAVY:
                drawn["max_num_passes"] = None
            if program.bindings or not is_unitary_program(program):
                drawn["ignore_failures"] = None
        return Step(entry.name, Data({name: value for name, value in drawn.items() if value is not None}))

    def _is_worthwhile(self, step: Step, program: Program) -> bool:
        entry, use = self._entries[step.name], self._use(step, program, Settings())
        return all(need(use) for need in entry.needs) and (entry.wants is None or bool(entry.wants(use)))

    def _can_chain(self, steps: list[Step] | tuple[Step, ...]) -> bool:
        entries = [self._entries[step.name] for step in steps]
        names = {entry.name for entry in entries}
        return not (
            any(entry.last for entry in entries[:-1])
            or any(entry.first for entry in entries[1:])
            or sum(bool(entry.layout) for entry in entries) > 1
            or ("add_qutrit" in names and not names <= FOR_QUDITS)
            # These two need every wire to be one of the program's.
            or (names & {ROUTER, "Circuit.to_qasm"} and names & {"controlled_by", "defer_measurements"})
        )

    def _use(self, step: Step, program: Program, settings: Settings, logger: str = "") -> Use:
        return Use(self, program, self._rendering(program), step.name, step.options, settings.device, logger)

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        return self._recipe(program, settings, trace=False)

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        if all(step.name != PRESET for step in settings.steps) or settings.device:
            return None
        return self._recipe(program, settings, trace=True)

    def _recipe(self, program: Program, settings: Settings, trace: bool) -> Recipe:
        if any(step.name not in self._entries for step in settings.steps):
            raise Declined("this release lacks one of the steps")
        if not self._can_chain(settings.steps):
            raise Declined("these steps cannot follow each other")
        lines, contract, problems, guards = [], EXACT, [], []
        layout = reload = ""
        for index, step in enumerate(settings.steps, 1):
            entry = self._entries[step.name]
            require_listed(step, {**entry.options, **_FURTHER_CHOICES})
            use = self._use(step, program, settings, "StageLogger(snapshot)" if trace and entry in PRESETS else "")
            if not narrow_gates(use) or not all(need(use) for need in entry.needs):
                raise Declined(f"a precondition of {step.name} does not hold")
            if index == 1 and entry.reads_circuit:
                lines.append("compiled = circuit.copy()")
            lines.append(text_of(entry.source, use))
            if trace and not entry.layout:
                lines.append(f"snapshot({step.name!r}, compiled)")
            own = entry.contract if isinstance(entry.contract, Contract) else entry.contract(use)
            contract &= own
            layout, reload = text_of(entry.layout, use) or layout, text_of(entry.reload, use)
            guards.append(text_of(entry.guard, use))
            if index == len(settings.steps) and not reload and not trace:
                problems.append(text_of(entry.problems, use))
        if settings.steps and not reload and contract.keeps is not Keeps.NOTHING:
            problems = [*self._well_formedness(use, settings), *problems]
        return Recipe(
            "\n".join(lines) or "compiled = circuit",
            contract,
            layout,
            " + ".join(filter(None, problems)),
            " and ".join(filter(None, guards)),
            reload,
        )

    def _well_formedness(self, use: Use, settings: Settings) -> Iterator[str]:
        if not unconditional(use):
            yield "early_controls(compiled.all_operations())"
        if measures(use) and all(self._entries[step.name].keeps_records for step in settings.steps):
            yield "changed_records(circuit, compiled)"

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        for index, step in enumerate(settings.steps):
            for option, value in step.options.items():
                if option in ("categories", "additional_gates", "tags_to_ignore") and len(value) > 1:
                    simpler: list[Any] = [value[:drop] + value[drop + 1 :] for drop in range(len(value))]
                else:
                    simpler = [value - 1] if option == "k" and value > 1 else []
                for other in simpler:
                    changed = replace(step, options=Data(step.options, **{option: other}))
                    yield replace(settings, steps=(*settings.steps[:index], changed, *settings.steps[index + 1 :]))
