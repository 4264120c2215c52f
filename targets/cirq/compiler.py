"""Cirq as a target."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from qfuzz.program import form, qasm
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Data, Program
from qfuzz.targets.cirq.effects import effect_of
from qfuzz.targets.cirq.formats import FORMATS
from qfuzz.targets.cirq.gates import PROFILE_GATES
from qfuzz.targets.cirq.laws.table import CirqLaws
from qfuzz.targets.cirq.operations import FOR_QUDITS, OPERATIONS, PREPARATIONS
from qfuzz.targets.cirq.own_passes import OWN_PASSES
from qfuzz.targets.cirq.passes import PASSES, SKIPPED, newcomer
from qfuzz.targets.cirq.presets import GATESETS, PRESET, PRESETS
from qfuzz.targets.cirq.proofs import WORDS
from qfuzz.targets.cirq.quality import CirqQuality
from qfuzz.targets.cirq.refusals import REFUSALS
from qfuzz.targets.cirq.render import render
from qfuzz.targets.cirq.routing import ROUTING
from qfuzz.targets.cirq.simulators import CirqSimulators
from qfuzz.targets.cirq.state import Fact, measures, narrow_gates, renderer, unconditional
from qfuzz.targets.cirq.synthesis import SYNTHESIS
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.contract import Keeps
from qfuzz.targets.nesting import shallow
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.steps.compiler import Composite, StepCompiler
from qfuzz.targets.steps.drawing import Sequences
from qfuzz.targets.steps.entry import Entry, LeadIns, State, Use
from qfuzz.targets.steps.plan import Plan

_SHARES = {"preset": 25, "pass": 40, "sequence": 10, "operation": 8, "synthesis": 5, "format": 12}
_ABSENT = {Feature.WHILE, Feature.BREAK, Feature.ASSIGN, Feature.VARIABLES, Feature.OPAQUE}
# Now and then, a pass gets its circuit in another form first.
_VARIATIONS = (
    ("ControlledOperation", 0.02),
    ("Circuit.freeze", 0.04),
    ("measure_single_paulistring", 0.06),
    ("inverse", 0.02),
)
_PROVIDERS: dict[int, LeadIns] = {Fact.NARROW: [[Step("expand_composite", Data(keep_width=2))]]}
_FAMILIES = (
    r"^(cirq\.)?decompose(_once)?( |$)|expand_composite|to_qasm",
    r"^merge_(k|operations|single_qubit_gates)",
    r"[._]insert$|greedy_earliest",
    r"frontier",
    r"qubit_matrix_to|from_matrix|kak|shannon",
    r"Simulator$",
    r"Simulator\.\w+ with noise",
    r"_json_dict_",
    r"^with_|^CircuitOperation$",  # all rename keys
    r"prepare_two_qubit_state",
)


class Cirq(StepCompiler):
    name = "cirq"
    title = "Cirq"
    distribution = "cirq-core"
    companions = ("ply",)
    oldest = "1.4"
    adapter = "qfuzz.targets.cirq.hosted.adapter"
    packages = ("cirq",)
    extras = (CirqSimulators, CirqQuality, CirqLaws)
    areas = ("cirq.transformers", "cirq.circuits", "cirq.ops", "cirq.linalg", "cirq.sim")
    callable_modules = r"cirq\.(circuits|devices|linalg|ops|protocols\.(?!json)|qis|sim|study|transformers|value)"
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
    watching = "qfuzz.targets.cirq.hosted.watching"
    profile = Profile(
        "cirq", PROFILE_GATES, frozenset(Feature) - _ABSENT, measure_before_read=True, unconditional=(form.Measure,)
    )
    refusals = REFUSALS
    deliberate = ("ValueError", "NotImplementedError", "QasmException")
    skipped = SKIPPED
    proof_words = WORDS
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
    tables = (*PRESETS, *PASSES, *ROUTING, *OPERATIONS, *PREPARATIONS, *SYNTHESIS, *FORMATS)
    category_shares = _SHARES
    providers = _PROVIDERS
    sequences = Sequences(spare=5)
    fingerprint = "repr"

    newcomer = staticmethod(newcomer)

    def render(self, program: Program) -> str:
        return shallow(renderer(self.info.names)(program).source)

    def render_stepwise(self, program: Program) -> str:
        return render(program, self.info.names, stepwise=True).source

    def composites(self) -> Iterable[Composite]:
        return GATESETS

    def sequence_weight(self, entry: Entry) -> float:
        return 1 if entry.category == "preset" or entry in PREPARATIONS else super().sequence_weight(entry)

    def variations(self, entry: Entry) -> Iterable[tuple[str, float]]:
        is_varied = entry.category in ("preset", "pass", "format") or entry.name.startswith("decompose")
        return [*[("add_qutrit", 0.1)] * (entry.name in FOR_QUDITS), *_VARIATIONS] if is_varied else ()

    def initial_state(self, program: Program) -> State:
        return State(~Fact.NARROW if program.num_qubits > 2 else ~0, program.num_qubits)

    def check(self, use: Use) -> None:
        if not narrow_gates(use):
            raise Declined("Cirq would take the matrix of a wide operation")
        if not use.state.has(Fact.NO_QUDITS) and use.entry.name not in FOR_QUDITS:
            raise Declined(f"{use.entry.name} is written for qubits alone")

    def write(self, plan: Plan) -> Recipe:
        recipe = super().write(plan)
        if not plan.uses:
            return recipe
        lines = ["compiled = circuit.copy()"] * (plan.uses[0].entry.kind != "import")
        last, problems = plan.uses[-1], []
        effect = "" if plan.traced else effect_of(last)
        for use, source in zip(plan.uses, plan.sources, strict=True):
            lines += ["before = compiled"] * (use is last and "before" in effect)
            lines += [source, *[f"snapshot({use.entry.name!r}, compiled)"] * (plan.traced and not use.entry.layout)]
        if not recipe.reload and recipe.contract.keeps is not Keeps.NOTHING:
            if not unconditional(last):
                problems.append("early_controls(compiled.all_operations())")
            if measures(last) and plan.state.has(Fact.RECORDS):
                problems.append("changed_records(circuit, compiled)")
        if recipe.problems and not plan.traced:
            problems.append(recipe.problems)
        return replace(
            recipe, source="\n".join(lines), problems=" or ".join(filter(None, [" + ".join(problems), effect]))
        )

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        if all(step.name != PRESET for step in settings.steps) or settings.device:
            return None
        return self.write(self.follow(program, settings, traced=True))
