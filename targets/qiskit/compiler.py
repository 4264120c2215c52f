"""Qiskit, as the rest of qfuzz sees it."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

from qfuzz.program import qasm
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Data, Program
from qfuzz.program.native import formulas, stand_ins
from qfuzz.targets.compiler import Compiler, Declined, HostInfo, Recipe, Subject
from qfuzz.targets.contract import NO_MEANING
from qfuzz.targets.qiskit.drawing import Plan, has_work
from qfuzz.targets.qiskit.entry import Entry
from qfuzz.targets.qiskit.formats import FORMATS
from qfuzz.targets.qiskit.gates import CLASSES
from qfuzz.targets.qiskit.hardware import Hardware
from qfuzz.targets.qiskit.library import SPELLINGS
from qfuzz.targets.qiskit.mapping import MAPPING
from qfuzz.targets.qiskit.operations import OPERATIONS
from qfuzz.targets.qiskit.own_passes import OWN_PASSES
from qfuzz.targets.qiskit.passes import PASSES
from qfuzz.targets.qiskit.pipeline import uses_of, write_recipe
from qfuzz.targets.qiskit.presets import LEVEL_SHARES, PRESETS, TRANSPILE
from qfuzz.targets.qiskit.refusals import REFUSALS
from qfuzz.targets.qiskit.render import render
from qfuzz.targets.qiskit.simulators import Aer
from qfuzz.targets.qiskit.skipped import SKIPPED
from qfuzz.targets.qiskit.state import contents
from qfuzz.targets.qiskit.synthesis import FAMILIES, FUNCTIONS, draw_methods
from qfuzz.targets.settings import Settings, Step

SEQUENCE = "sequence"
_LEVELS = {f"optimization_level_{level}": level for level in LEVEL_SHARES}
_CATEGORY_SHARES = {"preset": 22, "sequence": 8, "format": 9, "operation": 5, "synthesis": 6, "pass": 50}
_PLUGIN_SHARE = 0.1
_SEQUENCE_HARDWARE = Hardware(coupled=0.35, directed=0.15, target=0.3)
_LACKS = {Feature.INVERTED_MEASURE, Feature.REPEAT_UNTIL, Feature.MOMENTS, Feature.OPAQUE}

_FAMILIES = (
    r"Commutative|Collect(Cliffords|LinearFunctions)|LightCone|TemplateOptimization",
    r"HighLevelSynthesis|OptimizeAnnotated|Unroll(3q|Custom)|[dD]ecompose$|Translat",  # by the gates' definitions
    r"UnitarySynthesis|ConsolidateBlocks|TwoQubit|Split2Q|qs_decomposition",
    r"Optimize1qGates.|OneQubitEuler",
    r"Sabre",
    r"^Pad|DynamicalDecoupling",
    r"AerSimulator",
)
_TELLING_SETTINGS = {"do_commutative_analysis": "commutative analysis"}


class Qiskit(Compiler):
    name = "qiskit"
    title = "Qiskit"
    distribution = "qiskit"
    companions = ("qiskit-qasm3-import", "qiskit-aer")
    oldest = "1.2"
    adapter = "qfuzz.targets.qiskit.hosted.adapter"
    packages = ("qiskit", "qiskit_aer")
    extras = (Aer,)
    importers = ("qasm2.loads", "qasm3.loads")
    exporters = ("qasm2.dumps", "qasm3.dumps")
    dialect = qasm.QISKIT
    kind_refusals = r"not supported by the pass|no rule found to expand|Unable to convert"
    size_measures = ("compiled.size(lambda item: len(item.qubits) == 2 and item.name != 'barrier')", "compiled.depth()")
    own_passes = OWN_PASSES
    wide_proofs = True
    pairing = "qfuzz.targets.qiskit.hosted.pairing"
    profile = Profile("qiskit", frozenset({*CLASSES, *SPELLINGS, "clifford"}), frozenset(Feature) - _LACKS)
    refusals = REFUSALS
    native_errors = r"PanicException: not implemented: "
    telling_settings = _TELLING_SETTINGS
    families = _FAMILIES
    deliberate = ("QiskitError",)
    skipped = SKIPPED
    plain_matrices = ("Operator(circuit).data", "Operator.from_circuit(compiled).data")
    binder = "QuantumCircuit.assign_parameters"
    report_fields = ("Environment", "What is happening?", "How can we reproduce the issue?", "What should happen?")

    def __init__(self, info: HostInfo) -> None:
        super().__init__(info)
        self.since = cache(self.since)  # type: ignore[method-assign]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The steps that this release offers."""
        offered = {"", *self.info.names, *self.info.packages}
        return {
            entry.name: entry
            for entry in (*PRESETS, *PASSES, *MAPPING, *OPERATIONS, *FUNCTIONS, *FORMATS)
            if entry.requires in offered and (entry.category != "pass" or entry.name in self.info.passes)
        }

    @cached_property
    def _chainable(self) -> tuple[list[Entry], list[float]]:
        members = [
            entry
            for entry in self.entries.values()
            if entry.category in ("pass", "operation") and entry.contract != NO_MEANING
        ]
        return members, [entry.share for entry in members]

    def list_subjects(self) -> Iterator[Subject]:
        subjects = [Subject(name, "preset", LEVEL_SHARES[level]) for name, level in _LEVELS.items()]
        subjects += [Subject(entry.name, entry.category, entry.share) for entry in self.entries.values() if entry.share]
        plugins = (name for name in self.info.passes if name.partition(".")[0] in FAMILIES)
        subjects += [Subject(name, "synthesis", _PLUGIN_SHARE) for name in plugins]
        subjects.append(Subject(SEQUENCE, "sequence"))
        for subject in subjects:
            total = sum(other.share for other in subjects if other.category == subject.category)
            yield replace(subject, share=_CATEGORY_SHARES[subject.category] * subject.share / total)

    def render(self, program: Program) -> str:
        return render(program, self)

    def stand_ins(self, program: Program) -> list[str]:
        return stand_ins(program)

    def as_judged(self, program: Program) -> str:
        return "circuit, compiled = with_formulas(circuit), with_formulas(compiled)" if formulas(program) else ""

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        plan = Plan(self, self.entries, program, rng)
        if subject in self.entries:
            plan.add_subject(self.entries[subject])
        elif subject in _LEVELS:
            plan.add(TRANSPILE, optimization_level=_LEVELS[subject] or None)
            if rng.random() < 0.04:
                plan.add(TRANSPILE)
        elif subject == SEQUENCE:
            self._draw_sequence(plan)
        else:
            self._draw_plugin(plan, subject)
        return plan.settings()

    def _draw_sequence(self, plan: Plan) -> None:
        plan.choose_device(_SEQUENCE_HARDWARE)
        length, added = plan.rng.randint(2, 4), 0
        for entry in plan.rng.choices(*self._chainable, k=12):
            if added < length and (has_work(entry, plan.program) or plan.rng.random() < 0.1):
                state, count = plan.state, len(plan.steps)
                try:
                    for _ in range(2 if plan.rng.random() < 0.15 else 1):
                        plan.add(entry)
                        added += 1
                    self.recipe(plan.program, plan.settings())
                except Declined:
                    plan.state, plan.steps[count:] = state, []
        if len(plan.steps) < 2:
            raise Declined("no sequence suits this program")

    def _draw_plugin(self, plan: Plan, plugin: str) -> None:
        family, present = FAMILIES[plugin.partition(".")[0]], contents(plan.program)
        if family.objects.isdisjoint(present):
            if family.collected.isdisjoint(present):
                raise Declined("the program has nothing for this plug-in")
            plan.add(self.entries[family.collector])
        elif plan.rng.random() < 0.6:
            plan.add(self.entries["QuantumCircuit.tensor"])
        plan.add(self.entries["HighLevelSynthesis"], methods=draw_methods(plan.rng, plugin, self.info.passes))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        return write_recipe(*uses_of(self, self.entries, program, settings))

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        uses, state = uses_of(self, self.entries, program, settings)
        return write_recipe(uses, state, traced=True) if any(use.entry.category == "preset" for use in uses) else None

    def isolate(self, name: str, program: Program, settings: Settings) -> Iterator[Settings]:
        entry = self.entries.get(name)
        if entry is None:
            return
        inherited = Data(
            {key: value for step in settings.steps for key, value in step.options.items() if key in entry.options}
        )
        devices = [settings.device and replace(settings.device, edges=None, directed=False), settings.device]
        for device in dict.fromkeys(devices):
            yield Settings((Step(name, inherited),), device)
        for seed in range(8):
            plan = Plan(self, self.entries, program, random.Random(seed))
            plan.device = devices[seed % 2]
            with contextlib.suppress(Declined):
                plan.add(entry)
                yield plan.settings()

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        for index, step in enumerate(settings.steps):
            simpler = [
                Step(step.name, Data(step.options, optimization_level=level))
                for level in range(1, step.options.get("optimization_level", 0))
            ]
            if step.name == "generate_preset_pass_manager" and step.options.keys() <= TRANSPILE.options.keys():
                simpler.append(Step(TRANSPILE.name, step.options))
            if step.name in ("SetLayout", "DenseLayout", "VF2Layout"):
                simpler.append(Step("TrivialLayout"))
            for other in simpler:
                yield replace(settings, steps=(*settings.steps[:index], other, *settings.steps[index + 1 :]))
